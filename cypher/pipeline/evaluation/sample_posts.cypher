// A sample of public posts that are no reposts. Keys are hashes, so the first by key are random, and always the same.
// Parameter $size: how many. Example: 100
// Returns: id, time, text, language, topics

MATCH (post:PublicOwnPost WHERE post.text <> '')
WITH post ORDER BY post.key LIMIT $size
RETURN post.key AS id, post.time.epochMillis AS time, post.text AS text, post.language AS language,
       [(post)-[:ABOUT]->(topic) | topic.name] AS topics
