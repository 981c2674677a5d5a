// Record the loads whose records format 1 may have misread.
// Parameter $loads: their ids with spaces between, or null. Example: "l3f09a7c41"

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
SET home.unchecked = $loads
