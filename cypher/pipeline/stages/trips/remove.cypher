// Delete the trips that no longer hold, or that have lost a visit at either end, and say which stay.
// Parameter $people: each user with the keys of their trips. Example: [{"user": "ada", "keys": {"77b0": true}}]
// Returns: kept

UNWIND $people AS person
MATCH (:User {name: person.user})-[:TRAVELLED]->(trip:Trip WHERE trip.ends IS NOT NULL)
WITH trip, trip.key AS key, person.keys[trip.key] IS NOT NULL AND COUNT { (trip)-[:THEN]-(:Visit) } = trip.ends AS holds
CALL (trip, holds) {
  WITH trip WHERE NOT holds
  FOREACH (leg IN [(trip)-[:HAS_LEG]->(leg) | leg] | DETACH DELETE leg)
  DETACH DELETE trip
}
RETURN collect(CASE WHEN holds THEN key END) AS kept
