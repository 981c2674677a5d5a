// Some posts, with their authors.
// Parameter $keys: their keys. Example: ["9a1f"]
// Returns: key, user, id, time, text

UNWIND $keys AS key
MATCH (user:User)-[:POSTED]->(post:Post {key: key})
RETURN key, user.name AS user, coalesce(post.id, post.key) AS id, post.time.epochMillis AS time, post.text AS text
