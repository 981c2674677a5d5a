// The categories of some articles that are about a subject, and not about dates or maintenance.
// Parameter $titles: articles. Example: ["Miles Davis"]
// Returns: title, categories

MATCH (article:Article WHERE article.title IN $titles)
RETURN article.title AS title,
       COLLECT { MATCH (article)-[:IN_CATEGORY]->(category WHERE NOT category.shortcut) RETURN category.title ORDER BY category.title } AS categories
