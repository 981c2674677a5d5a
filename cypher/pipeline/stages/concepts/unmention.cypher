// Remove posts' links to their entities and hour.
// Parameter $keys: posts. Example: ["9a1f"]

MATCH (post:Post WHERE post.key IN $keys)-[link:MENTIONS|POSTED_AT]->(:Entity|Hour)
DELETE link
