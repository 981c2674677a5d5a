// Give one page of them, and their number.
// Parameter $clearest: whether the highest score comes first, and not the latest post. Example: false
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, key, time, text

WITH collect(post) AS posts, collect(score) AS scores
CALL (posts, scores) {
  UNWIND range(0, size(posts) - 1) AS row
  WITH posts[row] AS post, CASE WHEN $clearest THEN scores[row] END AS score, row
  RETURN post ORDER BY score DESC, post.time DESC, row SKIP $skip LIMIT $limit
}
RETURN size(posts) AS total, post.key AS key, post.time AS time, post.text AS text
