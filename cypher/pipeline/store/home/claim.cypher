// Mark the database as one home's.
// Parameter $id: the home's id. Example: "0f3c"
// Parameter $version: the schema version. Example: 1

MERGE (home:Home {id: $id})
  ON CREATE SET home.schema_version = $version
