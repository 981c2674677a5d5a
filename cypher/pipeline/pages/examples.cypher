// Parameters of the catalogue that have answers in this graph.
// Parameter $users: names. Example: ["ada"]
// Returns: user, topic, interest, title, source, target, id, codebook, code

MATCH (user:User WHERE user.name IN $users)
WITH user ORDER BY COUNT { (user)-[:POSTED]->() } DESC, user.name LIMIT 1
WITH user,
     COLLECT { MATCH (user)-[by:INTERESTED_IN]->(topic:Topic) RETURN topic ORDER BY by.weight DESC }[0] AS topic,
     COLLECT { MATCH (user)-[by:INTERESTED_IN]->(article:Article) RETURN article ORDER BY by.weight DESC }[0] AS article
WITH user, topic, article, [(article)-[:IN_CATEGORY]->(category WHERE NOT category.hidden) | category][0] AS category,
     COLLECT { MATCH (user)-[:POSTED]->(:Quotable)-[:CODED]->(code) RETURN code LIMIT 1 }[0] AS code
RETURN user.name AS user, topic.name AS topic, article.title AS interest, category.title AS title, category.title AS source,
       [(category)-[:SUBCATEGORY_OF]->(above) | above.title][0] AS target,
       COLLECT { MATCH (user)-[:POSTED]->(post:Quotable)-[:ABOUT]->() RETURN coalesce(post.id, post.key) LIMIT 1 }[0] AS id,
       code.codebook AS codebook, code.name AS code
