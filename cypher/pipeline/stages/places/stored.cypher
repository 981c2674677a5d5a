// Which visits and places do users have now, and have they corrected any?
// Parameter $users: names. Example: ["ada"]
// Returns: user, corrected, visits, places

MATCH (user:User WHERE user.name IN $users)
OPTIONAL MATCH (user)-[:MADE]->(visit)-[:AT]->(place)
RETURN user.name AS user, user.corrections_digest IS NOT NULL AS corrected, collect(visit.key) AS visits,
       collect(DISTINCT place {.id, .venue_key, lat: place.location.latitude, lon: place.location.longitude}) AS places
