// Record the wiki's name, and its date, language and address where they are known.
// Parameter $name: its name. Example: "simplewiki"
// Parameter $date: the day of its dump. Example: "2026-01-01"
// Parameter $language: its language code. Example: "en"
// Parameter $url: the address of a page, up to its title. Example: "https://simple.wikipedia.org/wiki/"
// Returns: changed; whether it is new, or its language is

MERGE (wiki:Wiki {name: $name})
WITH wiki, wiki.digest IS NULL OR coalesce(wiki.language, '') <> coalesce($language, '') AS changed
SET wiki.date = $date, wiki.language = $language, wiki.url = $url
RETURN changed
