// The public post that one replies to, and the public replies to it, in order.
// Parameter $id: a post's id or key. Example: "ada-1"
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, key

MATCH (:Post {key: $id})-[:REPLIES_TO]-(post:Post&Public)
WITH DISTINCT post ORDER BY post.time, post.key
WITH collect(post.key) AS keys
UNWIND keys[$skip..$skip + $limit] AS key
RETURN size(keys) AS total, key
