// Read out the home's record, in the notation of the bulk importer.
// Returns: id, schema_version, news_digest

MATCH (home:Home)
RETURN home.id AS id,
       home.schema_version AS schema_version,
       home.news_digest AS news_digest
