// Start with the visits to a place.
// Parameter $place: a place's id. Example: "p1"

MATCH (user:User)-[:MADE]->(visit)-[:AT]->(place:Place {id: $place})
