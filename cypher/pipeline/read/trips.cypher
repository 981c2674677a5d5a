// The legs of users' trips, in order. A line is pairs of longitude and latitude.
// Parameter $users: names. Example: ["ada"]
// Parameter $lines: whether to give the lines. Example: false
// Returns: user, trip, start, end, mode, distance_m, origin, destination, origin_name, destination_name, stated, observed_s, utc_offset_min, line

MATCH (user:User WHERE user.name IN $users)-[:TRAVELLED]->(trip:Trip WHERE trip.ends IS NOT NULL)
WITH user, trip, [(trip)<-[:THEN]-()-[:AT]->(place) | place][0] AS origin,
     [(trip)-[:THEN]->()-[:AT]->(place) | place][0] AS destination
MATCH (trip)-[:HAS_LEG]->(leg)
RETURN user.name AS user, trip.id AS trip, leg.start.epochMillis AS start, leg.end.epochMillis AS end, leg.mode AS mode,
       leg.distance_m AS distance_m, origin.id AS origin, destination.id AS destination,
       origin.caption AS origin_name, destination.caption AS destination_name, leg.stated AS stated,
       leg.observed_s AS observed_s, trip.utc_offset_min AS utc_offset_min,
       CASE WHEN $lines THEN [each IN leg.line | [each.longitude, each.latitude]] END AS line
ORDER BY user, start, end
