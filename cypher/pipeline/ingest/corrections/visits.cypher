// A user's visits in order, with times in milliseconds.
// Parameter $user: a user's name. Example: "ada"
// Returns: start, end, utc_offset_min, lat, lon, place, venue_key

MATCH (:User {name: $user})-[:MADE]->(visit)-[:AT]->(place)
RETURN visit.start.epochMillis AS start, visit.end.epochMillis AS end, visit.utc_offset_min AS utc_offset_min,
       visit.location.latitude AS lat, visit.location.longitude AS lon, place.id AS place,
       CASE WHEN visit.venue IS NOT NULL THEN place.venue_key END AS venue_key
ORDER BY start, end, place
