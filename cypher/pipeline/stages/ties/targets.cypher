// The posts that have these ids. One that is not public is nobody's parent, but shows that the id is not another's.
// Parameter $ids: ids as the exports give them. Example: ["12"]
// Returns: id, element, source, user, public, second

UNWIND $ids AS id
MATCH (user:User)-[:POSTED]->(post:Post {id: id})
RETURN id, elementId(post) AS element, post.source AS source, user.name AS user, post:Public AS public,
       post.time.epochSeconds AS second
