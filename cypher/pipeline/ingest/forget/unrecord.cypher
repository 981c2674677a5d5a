// Mark everything about these users as out of date, before their files go.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users)-[:ANALYSED]->(analysis)
DETACH DELETE analysis
