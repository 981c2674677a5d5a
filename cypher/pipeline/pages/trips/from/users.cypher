// Start with the trips of some users that touch some days. `start` and `end` are seconds on the local clock.
// Parameter $users: names. Example: ["ada"]
// Parameter $since: the first local day. Example: "2025-03-03"
// Parameter $until: the last local day. Example: "2025-03-09"

MATCH (user:User WHERE user.name IN $users)-[:TRAVELLED]->(trip:Trip WHERE trip.ends IS NOT NULL)
WITH user, trip, 60 * coalesce(trip.utc_offset_min, 0) AS offset
WITH user, trip, trip.start.epochSeconds + offset AS start, trip.end.epochSeconds + offset AS end
WHERE end > datetime($since).epochSeconds AND start < datetime($until).epochSeconds + 86400
