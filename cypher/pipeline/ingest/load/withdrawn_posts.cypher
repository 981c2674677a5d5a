// Which stored posts are withdrawn, and whose are they? A short id means something only on its network.
// Parameter $posts: each one's id, and its network unless the id is unique in the world. Example: [["at://did:plc:a/app.bsky.feed.post/1", null]]
// Parameter $accounts: the keys of accounts that are deleted. Example: ["bluesky:did:plc:a"]
// Returns: elements, users

CALL () {
  UNWIND $posts AS each
  MATCH (post:Post {id: each[0]}) WHERE each[1] IS NULL OR post.source = each[1] RETURN post
  UNION
  UNWIND $posts AS each
  MATCH (post:Post {other_id: each[0]}) RETURN post
  UNION
  MATCH (account:Account WHERE account.key IN $accounts)<-[:HAS_ACCOUNT]-()-[:POSTED]->(post WHERE post.account = account.key)
  RETURN post
}
MATCH (user:User)-[:POSTED]->(post)
RETURN collect(elementId(post)) AS elements, collect(DISTINCT user.name) AS users
