// Create the legs that an export states, which are known to be new.
// Parameter $groups: legs by user. Example: [{"user": "ada", "records": [{"key": "77b0", "start": 0, "end": 600000, "mode": "bike", "digest": 5}]}]
// Parameter $load: the load that brings them. Example: "l3f09a7c41"
// Returns: elements

UNWIND $groups AS group
MATCH (user:User {name: group.user})
WITH user, group.records AS rows
UNWIND rows AS row
CREATE (user)-[:STATED]->(leg:StatedLeg {
  key: row.key, start: datetime({epochMillis: row.start}), end: datetime({epochMillis: row.end}), mode: row.mode,
  distance_m: row.distance_m, digest: row.digest, loads: [$load]
})
RETURN collect(elementId(leg)) AS elements
