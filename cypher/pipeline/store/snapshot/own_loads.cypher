// Which loads are these users' alone?
// Parameter $users: names. Example: ["ada"]
// Returns: loads

MATCH (user:User WHERE user.name IN $users)-[:LOADED]->(load:Load)
WHERE NOT EXISTS { (other:User WHERE NOT other.name IN $users)-[:LOADED]->(load) }
RETURN collect(DISTINCT load.id) AS loads
