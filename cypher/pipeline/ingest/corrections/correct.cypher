// Store a correction of a place, a visit or a leg. They are numbered, since a later one wins.
// Parameter $user: a user's name. Example: "ada"
// Parameter $key: the correction's key. Example: "c7d1"
// Parameter $action: name, role, merge, ignore, add, delete, retime, mode or route. Example: "name"
// Parameter $said: its other properties, with times in milliseconds. Example: {"name": "Allotment", "location": {"latitude": 46.06, "longitude": 13.23}}

MATCH (user:User {name: $user})
WITH user, coalesce(COLLECT { MATCH (user)-[:CORRECTED|CLARIFIED]->(earlier) RETURN max(earlier.number) }[0], 0) + 1 AS number,
     $said AS said,
     [ms IN [$said.start, $said.end, $said.was_start, $said.was_end] | CASE WHEN ms IS NOT NULL THEN datetime({epochMillis: ms}) END] AS times
MERGE (user)-[:CORRECTED]->(correction:Correction {key: $key})
SET correction += said {
  .name, .value, .was, .venue_key, .other_key, .utc_offset_min, action: $action, number: number,
  location: point(said.location), other: point(said.other),
  start: times[0], end: times[1], was_start: times[2], was_end: times[3]
}
