// Delete posts that their authors have withdrawn.
// Parameter $ids: ids that are unique in the world. Example: ["at://did:plc:a/app.bsky.feed.post/1"]
// Returns: deleted

UNWIND $ids AS id
MATCH (user:User)-[:POSTED]->(post:Post {id: id})
WITH user, collect(DISTINCT post) AS posts
SET user.posts_digest = reduce(sum = user.posts_digest, post IN posts | (sum + 1099511627776 - post.digest) % 1099511627776)
FOREACH (post IN posts | DETACH DELETE post)
RETURN sum(size(posts)) AS deleted
