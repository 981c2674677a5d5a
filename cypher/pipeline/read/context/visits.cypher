// A user's visits in order, with their places.
// Parameter $user: a user's name. Example: "ada"
// Returns: visit, start, end, place, name, role, kind

MATCH (:User {name: $user})-[:MADE]->(visit)-[:AT]->(place)
RETURN visit.key AS visit, visit.start.epochMillis AS start, visit.end.epochMillis AS end, place.id AS place,
       place.name AS name, place.role AS role, place.kind AS kind
ORDER BY start, end, visit
