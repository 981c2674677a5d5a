// Parameters that have answers in this graph, for the browser's guide. It continues browser/busiest.
// Returns: user, topic, interest, id

WITH user, COLLECT { MATCH (user)-[interest:INTERESTED_IN]->(topic:Topic) RETURN topic.name ORDER BY interest.weight DESC } AS topics
RETURN user.name AS user, topics[0] AS topic,
       coalesce(COLLECT {
         MATCH (user)-[interest:INTERESTED_IN]->(article:Article) RETURN article.title ORDER BY interest.weight DESC
       }[0], topics[0]) AS interest,
       COLLECT { MATCH (user)-[:POSTED]->(post:PublicOwnPost)-[:ABOUT]->() RETURN post.key LIMIT 1 }[0] AS id
