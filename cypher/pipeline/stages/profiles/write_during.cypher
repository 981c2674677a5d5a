// Link each of a user's posts to the visit that was in progress (thesis 8.3). Links that hold are not touched.
// Parameter $user: a user's name. Example: "ada"
// Parameter $during: each visit's key, with the keys of its posts. Example: {"77b0": ["9a1f"]}

MATCH (:User {name: $user})-[:MADE]->(visit)
WITH visit, coalesce($during[visit.key], []) AS keys
CALL (visit, keys) {
  MATCH (post)-[old:DURING]->(visit) WHERE NOT post.key IN keys
  DELETE old
}
UNWIND keys AS key
MATCH (post:Post {key: key})
MERGE (post)-[:DURING]->(visit)
