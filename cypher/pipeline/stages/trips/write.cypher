// Create users' new trips with their legs. Times are in seconds, and `origin` and `destination` are visits' element ids.
// Parameter $people: each user with their trips. Example: [{"user": "ada", "trips": [{"id": "t1", "key": "77b0", "start": 0, "end": 600, "mode": "walk", "distance_m": 700, "origin": null, "destination": null, "legs": []}]}]

UNWIND $people AS person
MATCH (user:User {name: person.user})
WITH user, person.trips AS rows
UNWIND rows AS row
CREATE (user)-[:TRAVELLED]->(trip:Trip {
  id: row.id, key: row.key, start: datetime({epochSeconds: row.start}), end: datetime({epochSeconds: row.end}),
  utc_offset_min: row.utc_offset_min, mode: row.mode, distance_m: row.distance_m,
  ends: size([each IN [row.origin, row.destination] WHERE each IS NOT NULL])
})
FOREACH (leg IN row.legs |
  CREATE (trip)-[:HAS_LEG]->(:Leg {
    start: datetime({epochSeconds: leg.start}), end: datetime({epochSeconds: leg.end}), mode: leg.mode,
    stated: leg.stated, observed_s: leg.observed_s, distance_m: leg.distance_m,
    line: [at IN range(0, size(leg.lats) - 1) | point({latitude: leg.lats[at], longitude: leg.lons[at]})]
  }))
WITH trip, row
CALL (trip, row) {
  MATCH (origin WHERE elementId(origin) = row.origin)
  CREATE (origin)-[:THEN]->(trip)
}
CALL (trip, row) {
  MATCH (destination WHERE elementId(destination) = row.destination)
  CREATE (trip)-[:THEN]->(destination)
}
