// Set people's attributes. A null removes one. Someone who is no user yet is awaited.
// Parameter $rows: each name with its values, and how it was spelled if it was awaited. Example: [{"user": "ada", "was": null, "values": {"arm": "control"}}]
// Parameter $names: the names of all attributes, as JSON. Example: "[\"arm\"]"

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
SET home.attributes = $names
WITH count(*) AS done
UNWIND $rows AS row
OPTIONAL MATCH (user:User {name: row.user})
SET user += row.values
WITH row WHERE user IS NULL
MERGE (awaited:AwaitedUser {name: coalesce(row.was, row.user)})
SET awaited += row.values, awaited.name = row.user
