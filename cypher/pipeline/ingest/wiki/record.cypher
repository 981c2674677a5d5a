// Record the wiki's name, and its date and language where they are known.
// Parameter $name: its name. Example: "simplewiki"
// Parameter $date: the day of its dump. Example: "2026-01-01"
// Parameter $language: its language code. Example: "en"

MERGE (wiki:Wiki {name: $name})
  ON CREATE SET wiki.digest = 0
SET wiki.date = $date, wiki.language = $language
