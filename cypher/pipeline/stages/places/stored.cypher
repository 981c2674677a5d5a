// Which visits and places does a user have now?
// Parameter $user: a user's name. Example: "ada"
// Returns: visits, places

MATCH (:User {name: $user})-[:MADE]->(visit)-[:AT]->(place)
RETURN collect(visit.key) AS visits,
       collect(DISTINCT place {.id, lat: place.location.latitude, lon: place.location.longitude}) AS places
