// Record that the database is in today's format, with its indexes. A rebuilt database lacks this mark.

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
SET home.indexed = true, home.migrating_from = null
