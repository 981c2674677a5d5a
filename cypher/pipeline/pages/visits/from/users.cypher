// Start with some users' visits.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users)-[:MADE]->(visit)-[:AT]->(place)
