// Delete a correction.
// Parameter $key: its key. Example: "c7d1"
// Returns: user

MATCH (user:User)-[:CORRECTED]->(correction {key: $key})
DETACH DELETE correction
RETURN user.name AS user
