// The posts of the users who are not migrated yet, with what their digests covered in format 1.
// Returns: element, digest, content

MATCH (user:User WHERE NOT (user)-[:LOADED]->())-[:POSTED]->(post:Post WHERE post.key IS NOT NULL)
RETURN elementId(post) AS element, post.digest AS digest,
       [post.key, post.text, post.public, post.repost] AS content
