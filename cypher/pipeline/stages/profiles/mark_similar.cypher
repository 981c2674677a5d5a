// Record which profiles the stored similarities were worked out from; null while they are being changed.
// Parameter $hash: a hash of them. Example: "c41d"

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
SET home.similar_hash = $hash
