// Give one page of them.
// Parameter $clearest: whether the highest score comes first, and not the latest post. Example: false
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: key, time, text

WITH post, CASE WHEN $clearest THEN score END AS score
ORDER BY score DESC, post.time DESC, post.key SKIP $skip LIMIT $limit
RETURN post.key AS key, post.time AS time, post.text AS text
