// Every article that a post may refer to. A disambiguation page is never an answer.
// Returns: title, lead, popularity, categories

MATCH (article:Article WHERE article.title IS :: STRING NOT NULL AND article.disambiguation IS NULL)
WHERE NOT article.title ENDS WITH '(disambiguation)'
WITH article, COLLECT {
  MATCH (article)-[:IN_CATEGORY]->(category WHERE NOT category.shortcut)
  RETURN category.title ORDER BY category.title LIMIT 4
} AS categories
RETURN article.title AS title, left(toStringOrNull(article.text), 300) AS lead,
       toIntegerOrNull(article.popularity) AS popularity,
       substring(reduce(all = '', each IN categories | all + '; ' + each), 2) AS categories
