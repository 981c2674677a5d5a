// Record that a migration is under way. The version is the new one at once, so that an older graphkb keeps out.
// Parameter $version: today's format. Example: 2
// Parameter $migrating_from: the format that the data is still in. Example: 1

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
SET home.schema_version = $version, home.migrating_from = $migrating_from
