// Record which kinds of record an analyst's query may have changed.
// Parameter $kinds: their names; none once they have been read again. Example: ["posts"]

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
SET home.edited = CASE WHEN size($kinds) > 0 THEN $kinds END
