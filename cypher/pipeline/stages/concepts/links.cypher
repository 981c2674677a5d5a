// The articles that some posts refer to.
// Parameter $keys: posts. Example: ["9a1f"]
// Returns: posts, as pairs of key and links

MATCH (post:Post WHERE post.key IN $keys)-[link:REFERS_TO WHERE link.start IS NOT NULL]->(article:Article)
WITH post, collect(link {.start, .end, title: article.title}) AS links
RETURN collect([post.key, links]) AS posts
