// Delete a correction.
// Parameter $key: its key. Example: "c7d1"
// Returns: user, of_place

MATCH (user:User)-[:CORRECTED|CLARIFIED]->(correction {key: $key})
WITH user, correction, correction:Correction AS of_place
DETACH DELETE correction
RETURN user.name AS user, of_place
