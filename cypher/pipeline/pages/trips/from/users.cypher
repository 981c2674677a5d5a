// Start with the trips of some users that touch some days. `start` and `end` are seconds on the local clock.
// Parameter $users: names. Example: ["ada"]
// Parameter $since: the first local day. Example: "2025-03-03"
// Parameter $until: the last local day. Example: "2025-03-09"

MATCH (user:User WHERE user.name IN $users)
WITH user, COLLECT { MATCH (user)-[:MADE]->(visit) RETURN visit.utc_offset_min LIMIT 1 }[0] AS usual
MATCH (user)-[:TRAVELLED]->(trip:Trip WHERE trip.ends IS NOT NULL)
WITH user, trip, 60 * coalesce([(trip)-[:THEN]-(visit) | visit.utc_offset_min][0], usual, 0) AS offset
WITH user, trip, trip.start.epochSeconds + offset AS start, trip.end.epochSeconds + offset AS end
WHERE end > datetime($since).epochSeconds AND start < datetime($until).epochSeconds + 86400
