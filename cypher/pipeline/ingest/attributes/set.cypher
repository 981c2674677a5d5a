// Set users' attributes. A null removes one.
// Parameter $rows: each user with their values. Example: [{"user": "ada", "values": {"arm": "control"}}]
// Parameter $names: the names of all attributes, as JSON. Example: "[\"arm\"]"

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
SET home.attributes = $names
WITH count(*) AS done
UNWIND $rows AS row
MATCH (user:User {name: row.user})
SET user += row.values
