// Record what is being deleted, so that the next command can finish that.
// Parameter $erasure: as JSON, or null once it is done. Example: "{\"people\": [\"ada\"]}"

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
SET home.erasing = $erasure
