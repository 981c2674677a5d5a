// Those of some posts that may be quoted, with their authors.
// Parameter $keys: their keys. Example: ["9a1f"]
// Parameter $quoted: the labels that a post needs to be quoted. Example: ["Public", "Own", "KnownAudience"]
// Returns: key, user, id, time, text

UNWIND $keys AS key
MATCH (user:User)-[:POSTED]->(post:Post {key: key})
WHERE all(label IN $quoted WHERE label IN labels(post))
RETURN key, user.name AS user, coalesce(post.id, post.key) AS id, post.time.epochMillis AS time, post.text AS text
