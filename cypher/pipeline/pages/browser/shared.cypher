// Who keeps returning to the same things? Some articles, and the people who have them among their interests.

WITH '' AS title  // Type part of a title between the quotes, or leave them empty for the commonest.
MATCH (:User)-[by:INTERESTED_IN]->(article:Article WHERE toLower(article.title) CONTAINS toLower(title))
WITH article, sum(by.weight) AS weight ORDER BY weight DESC, article.title LIMIT 6
CALL (article) {
  MATCH interest = (:User)-[by:INTERESTED_IN]->(article)
  RETURN interest ORDER BY by.weight DESC LIMIT 5
}
RETURN interest
