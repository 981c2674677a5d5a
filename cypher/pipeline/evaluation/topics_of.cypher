// The stored topics of these posts, best first.
// Parameter $keys: posts. Example: ["9a1f"]
// Returns: key, topics

MATCH (post:Post WHERE post.key IN $keys)
RETURN post.key AS key, COLLECT { MATCH (post)-[about:ABOUT]->(topic) RETURN topic.name ORDER BY about.rank } AS topics
