// Which items of some users does the graph hold?
// Parameter $users: names. Example: ["ada"]
// Returns: key, digest; as two lists

MATCH (user:User WHERE user.name IN $users)-[:ENGAGED_WITH]->(item:Item WHERE item.digest IS NOT NULL)
WITH DISTINCT item
RETURN collect(item.key) AS key, collect(item.digest) AS digest
