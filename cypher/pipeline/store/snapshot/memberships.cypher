// Read out which categories each article is in.
// Returns: title, category

MATCH (article:Article)-[:IN_CATEGORY]->(category:Category)
RETURN article.title AS title, category.title AS category
