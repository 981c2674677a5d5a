// Who replies to, or reposts, an id that one of these users' posts has?
// Parameter $users: names. Example: ["ada"]
// Returns: users

MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post:Post WHERE post.id IS NOT NULL)
CALL (post) {
  MATCH (naming:Post {reply_to: post.id}) RETURN naming
  UNION ALL
  MATCH (naming:Post {repost_of: post.id}) RETURN naming
  UNION ALL
  // A reply from Mastodon's API names the post by its author's handle.
  WITH post WHERE post.id CONTAINS '/ap/users/'
  MATCH (account:Account {key: post.account})
  WITH split(post.id, '/ap/users/')[0] + '/users/' + account.handle + '/statuses/' + split(post.id, '/')[-1] AS id
  MATCH (naming:Post {reply_to: id}) RETURN naming
}
MATCH (naming)<-[:POSTED]-(other:User)
RETURN collect(DISTINCT other.name) AS users
