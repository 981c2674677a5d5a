// A sample of the posts that may be quoted. Keys are hashes, so the first by key are random, and always the same.
// Parameter $size: how many. Example: 100
// Parameter $quoted: the labels that a post needs to be quoted. Example: ["Public", "Own", "KnownAudience"]
// Returns: id, time, text, language, topics

MATCH (post:Post WHERE post.text <> '' AND all(label IN $quoted WHERE label IN labels(post)))
WITH post ORDER BY post.key LIMIT $size
RETURN post.key AS id, post.time.epochMillis AS time, post.text AS text, post.language AS language,
       [(post)-[:ABOUT]->(topic) | topic.name] AS topics
