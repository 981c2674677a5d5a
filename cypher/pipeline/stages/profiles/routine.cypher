// A user's visits, with the features of their places.
// Parameter $user: a user's name. Example: "ada"
// Returns: start, end, utc_offset_min, role, area_m, frequency

MATCH (:User {name: $user})-[:MADE]->(visit)-[:AT]->(place)
RETURN visit.start.epochMillis AS start, visit.end.epochMillis AS end, visit.utc_offset_min AS utc_offset_min,
       place.role AS role, place.area_m AS area_m, place.frequency AS frequency
ORDER BY start
