// Start with some users' own public posts.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post:PublicOwnPost)
WITH post, 0 AS score
