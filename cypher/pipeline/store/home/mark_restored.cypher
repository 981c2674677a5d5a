// Record that a restore has come to its end.

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
REMOVE home.restoring
