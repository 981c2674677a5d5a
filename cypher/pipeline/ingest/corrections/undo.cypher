// Delete a correction.
// Parameter $key: its key. Example: "c7d1"
// Returns: user

MATCH (user:User)-[:CORRECTED]->(correction {key: $key})
SET user.corrections_digest = user.corrections_digest + 1
DETACH DELETE correction
RETURN user.name AS user
