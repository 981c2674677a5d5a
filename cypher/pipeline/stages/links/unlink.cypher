// Remove posts' links to articles.
// Parameter $keys: posts. Example: ["9a1f"]

MATCH (post:Post WHERE post.key IN $keys)-[link:REFERS_TO WHERE link.start IS NOT NULL]->(:Article)
DELETE link
