// The posts that have this key or id.
// Parameter $post: a key or an id. Example: "ada-1"
// Returns: user, time, text

CALL () {
  MATCH (post:Post {key: $post}) RETURN post
  UNION
  MATCH (post:Post {id: $post}) RETURN post
}
MATCH (user:User)-[:POSTED]->(post)
RETURN user.name AS user, post.time.epochMillis AS time, post.text AS text
