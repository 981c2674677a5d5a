// The public posts that have these ids.
// Parameter $ids: ids as the exports give them. Example: ["12"]
// Returns: id, element, source, user

UNWIND $ids AS id
MATCH (user:User)-[:POSTED]->(post:Post {id: id})
WHERE post.public = true
RETURN id, elementId(post) AS element, post.source AS source, user.name AS user
