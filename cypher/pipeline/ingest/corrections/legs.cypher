// A user's legs in order, with times in milliseconds, their first point, and the places of their trips.
// Parameter $user: a user's name. Example: "ada"
// Returns: start, end, utc_offset_min, lat, lon, mode, origin, destination

MATCH (:User {name: $user})-[:TRAVELLED]->(trip:Trip WHERE trip.ends IS NOT NULL)-[:HAS_LEG]->(leg)
RETURN leg.start.epochMillis AS start, leg.end.epochMillis AS end, trip.utc_offset_min AS utc_offset_min,
       leg.line[0].latitude AS lat, leg.line[0].longitude AS lon, leg.mode AS mode,
       [(trip)<-[:THEN]-()-[:AT]->(place) | place.id][0] AS origin,
       [(trip)-[:THEN]->()-[:AT]->(place) | place.id][0] AS destination
ORDER BY start
