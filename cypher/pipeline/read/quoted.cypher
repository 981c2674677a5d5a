// The texts of those of a user's posts that may be quoted, and the keys of the entities that they mention.
// Parameter $user: a user's name. Example: "ada"
// Parameter $quoted: the labels that a post needs to be quoted. Example: ["Public", "Own", "KnownAudience"]
// Returns: texts, entities

MATCH (:User {name: $user})-[:POSTED]->(post WHERE all(label IN $quoted WHERE label IN labels(post)))
WITH collect(post) AS posts
RETURN [post IN posts | post.text] AS texts,
       COLLECT { UNWIND posts AS post MATCH (post)-[:MENTIONS]->(entity) RETURN DISTINCT entity.key } AS entities
