// Visits in order, of one user or of all.
// Parameter $users: names. Example: ["ada"]
// Returns: user, start, end, lat, lon, place, name, role, utc_offset_min, fixes, source, observed_s, caption

MATCH (user:User WHERE user.name IN $users)-[:MADE]->(visit)-[:AT]->(place)
RETURN user.name AS user, visit.start.epochMillis AS start, visit.end.epochMillis AS end,
       visit.location.latitude AS lat, visit.location.longitude AS lon, place.id AS place, place.name AS name,
       place.role AS role, visit.utc_offset_min AS utc_offset_min, visit.fixes AS fixes, visit.source AS source,
       visit.observed_s AS observed_s, place.caption AS caption
ORDER BY user, start, end, place
