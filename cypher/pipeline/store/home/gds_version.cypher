// Which Graph Data Science is this?
// Returns: version

RETURN gds.version() AS version
