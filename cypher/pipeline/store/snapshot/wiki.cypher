// Read out the wiki's record, in the notation of the bulk importer.
// Returns: name, date, language, digest

MATCH (wiki:Wiki)
RETURN wiki.name AS name,
       wiki.date AS date,
       wiki.language AS language,
       wiki.digest AS digest
