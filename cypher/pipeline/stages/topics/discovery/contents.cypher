// The words of some posts, and the articles that they refer to.
// Parameter $keys: their keys. Example: ["9a1f"]
// Returns: key, text, words, articles

UNWIND $keys AS key
MATCH (post:Post {key: key})
RETURN key, post.text AS text, [(post)-[:USES {enriched: false}]->(word) | word.text] AS words,
       COLLECT { MATCH (post)-[:REFERS_TO]->(article:Article) RETURN DISTINCT article.title } AS articles
