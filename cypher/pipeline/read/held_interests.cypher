// Which articles, and categories that gather them, is each user interested in?
// Returns: user, term, kind

MATCH (user:User)-[interest:INTERESTED_IN|ACTIVATES]->(subject WHERE subject:Article OR interest:ACTIVATES)
WHERE interest.weight IS NOT NULL
RETURN user.name AS user, subject.title AS term, CASE WHEN subject:Article THEN 'article' ELSE 'category' END AS kind
