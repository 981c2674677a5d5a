// What does each person keep returning to? Their strongest articles.
// Parameter $top: how many for each. Default: 4
// Returns: user, interests

MATCH (user:User)-[interest:INTERESTED_IN]->(article:Article)
WITH user, article ORDER BY interest.weight DESC, article.title
RETURN user.name AS user, collect(article.title)[..$top] AS interests
ORDER BY user
