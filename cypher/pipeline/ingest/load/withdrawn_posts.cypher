// Which stored posts have these ids, and whose are they?
// Parameter $ids: ids that are unique in the world. Example: ["at://did:plc:a/app.bsky.feed.post/1"]
// Returns: elements, users

MATCH (user:User)-[:POSTED]->(post:Post WHERE post.id IN $ids)
RETURN collect(elementId(post)) AS elements, collect(DISTINCT user.name) AS users
