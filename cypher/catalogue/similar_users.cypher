// Who is most like a user, and which topics and things do they share?
// Parameter $user: a user's name. Example: "ada"
// Returns: other, score, shared, interests

MATCH (user:User {name: $user})-[similar:SIMILAR_TO]->(other)
RETURN other.name AS other, similar.score AS score,
       COLLECT {
         MATCH (user)-[mine:INTERESTED_IN]->(topic:Topic)<-[theirs:INTERESTED_IN]-(other)
         RETURN topic.name ORDER BY mine.weight * theirs.weight DESC LIMIT 3
       } AS shared,
       COLLECT {
         MATCH (user)-[mine:INTERESTED_IN]->(article:Article)<-[theirs:INTERESTED_IN]-(other)
         RETURN article.title ORDER BY mine.weight * theirs.weight DESC, article.title LIMIT 5
       } AS interests
ORDER BY score DESC, other
