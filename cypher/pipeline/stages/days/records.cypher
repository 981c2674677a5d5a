// Users' places that have a role, and their visits and legs, with times in seconds.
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
         RETURN visit {.utc_offset_min, start: visit.start.epochSeconds, end: visit.end.epochSeconds, place: place.id,
                       lat: visit.location.latitude, lon: visit.location.longitude}
         ORDER BY visit.start, visit.end, place.id
       } AS visits,
       COLLECT {
         MATCH (user)-[:TRAVELLED]->(trip:Trip WHERE trip.ends IS NOT NULL)-[:HAS_LEG]->(leg)
         RETURN leg {.mode, .distance_m, start: leg.start.epochSeconds, end: leg.end.epochSeconds,
                     lat: leg.line[0].latitude, lon: leg.line[0].longitude, origin: EXISTS { ()-[:THEN]->(trip) }}
         ORDER BY leg.start
       } AS legs
