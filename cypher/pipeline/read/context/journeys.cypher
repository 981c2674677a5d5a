// A user's trips in order, each with the visit that it leads to and its place.
// Parameter $user: a user's name. Example: "ada"
// Returns: visit, start, end, place, name, role, kind

MATCH (:User {name: $user})-[:TRAVELLED]->(trip)-[:THEN]->(visit)-[:AT]->(place)
RETURN visit.key AS visit, trip.start.epochMillis AS start, trip.end.epochMillis AS end, place.id AS place,
       place.name AS name, place.role AS role, place.kind AS kind
ORDER BY start, end, visit
