// The stored nearest others of some users.
// Parameter $users: names. Example: ["ada"]
// Returns: user, other, score, interests; the first 50 rows, with the articles that both keep returning to

MATCH (user:User WHERE user.name IN $users)-[similar:SIMILAR_TO]->(other)
WITH user, other, similar ORDER BY similar.score DESC, user.name, other.name LIMIT 50
RETURN user.name AS user, other.name AS other, similar.score AS score,
       COLLECT {
         MATCH (user)-[mine:INTERESTED_IN]->(article:Article)<-[theirs:INTERESTED_IN]-(other)
         RETURN article.title ORDER BY mine.weight * theirs.weight DESC, article.title LIMIT 4
       } AS interests
ORDER BY score DESC, user, other
