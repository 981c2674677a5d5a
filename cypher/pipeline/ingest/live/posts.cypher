// By which ids does its server know the posts that a follow has brought?
// Parameter $load: its id. Example: "l3f09a7c41"
// Returns: posts

MATCH (:Load {id: $load})<-[:LOADED]-(:User)-[:POSTED]->(post:Post WHERE $load IN post.loads)
RETURN collect([coalesce(post.other_id, post.id), post.id]) AS posts
