// Replace the text and flags of posts that have changed.
// Parameter $rows: posts. Example: [{"key": "9a1f", "text": "Hello", "public": true, "repost": false, "digest": 6}]

UNWIND $rows AS row
CALL (row) {
  MATCH (user:User)-[:POSTED]->(post:Post {key: row.key})
  SET user.posts_digest = (user.posts_digest + 1099511627776 - post.digest + row.digest) % 1099511627776
  SET post += row {.text, .public, .repost, .digest},
      post.edited = CASE WHEN row.edited IS NOT NULL THEN datetime({epochMillis: row.edited}) END
}
