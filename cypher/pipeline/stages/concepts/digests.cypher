// The digest of the entities and the hour that are stored for each of a user's posts.
// Parameter $user: a user's name. Example: "ada"
// Returns: posts, as pairs of key and digest

MATCH (:User {name: $user})-[:POSTED]->(post)-[at:POSTED_AT]->()
RETURN collect([post.key, at.digest]) AS posts
