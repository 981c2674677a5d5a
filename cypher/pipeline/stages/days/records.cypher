// Users' places that have a role, and their visits and legs, with times in seconds.
// A visit is start, end, lat, lon, offset, place and what is assumed of it. A leg is start, end, mode, distance, its
// observed seconds, and the first point of its line if its trip has no origin.
// Parameter $users: names. Example: ["ada"]
// Returns: user, places, visits, legs

MATCH (user:User WHERE user.name IN $users)
RETURN user.name AS user,
       COLLECT {
         MATCH (user)-[:MADE]->()-[:AT]->(place WHERE place.role_periods IS NOT NULL)
         WITH DISTINCT place
         RETURN place {.id, .role, periods: place.role_periods}
       } AS places,
       COLLECT {
         MATCH (user)-[:MADE]->(visit)-[:AT]->(place)
         RETURN [visit.start.epochSeconds, visit.end.epochSeconds, visit.location.latitude, visit.location.longitude,
                 visit.utc_offset_min, place.id, visit.assumed]
         ORDER BY visit.start, visit.end, place.id
       } AS visits,
       COLLECT {
         MATCH (user)-[:TRAVELLED]->(trip:Trip WHERE trip.ends IS NOT NULL)-[:HAS_LEG]->(leg)
         RETURN [leg.start.epochSeconds, leg.end.epochSeconds, leg.mode, leg.distance_m, leg.observed_s,
                 CASE WHEN COUNT { ()-[:THEN]->(trip) } = 0 THEN [leg.line[0].latitude, leg.line[0].longitude] END]
         ORDER BY leg.start
       } AS legs
