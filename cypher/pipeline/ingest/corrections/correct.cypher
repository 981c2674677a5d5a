// Store a correction of a place. They are numbered, since a later name wins.
// Parameter $user: a user's name. Example: "ada"
// Parameter $key: the correction's key. Example: "c7d1"
// Parameter $action: name, merge or ignore. Example: "name"
// Parameter $name: the new name, or null. Example: "Allotment"
// Parameter $first: where the place is. Example: {"lat": 46.06, "lon": 13.23}
// Parameter $second: where the other place of a merge is. Example: {"lat": null, "lon": null}

MATCH (user:User {name: $user})
WITH user, coalesce(COLLECT { MATCH (user)-[:CORRECTED|CLARIFIED]->(earlier) RETURN max(earlier.number) }[0], 0) + 1 AS number
MERGE (user)-[:CORRECTED]->(correction:Correction {key: $key})
SET correction.action = $action, correction.name = $name, correction.number = number,
    correction.location = point({latitude: $first.lat, longitude: $first.lon}),
    correction.other = point({latitude: $second.lat, longitude: $second.lon})
