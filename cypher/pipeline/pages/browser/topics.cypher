// What lies behind a person's interests? Their three strongest topics, the clearest post on each, and its path through
// Wikipedia's categories. Double-click any node to go further.

WITH '' AS name  // Type a name between the quotes, or leave them empty for the person with most posts.
MATCH (user:User WHERE name IN ['', user.name])
WITH user ORDER BY COUNT { (user)-[:POSTED]->() } DESC, user.name LIMIT 1
MATCH interest = (user)-[by:INTERESTED_IN]->(topic:Topic)
WITH user, topic, interest ORDER BY by.weight DESC LIMIT 3
CALL (user, topic) {
  MATCH label = (user)-[:POSTED]->(post:PublicOwnPost)-[about:ABOUT]->(topic)
  RETURN label, post ORDER BY about.score DESC, post.key LIMIT 1
}
OPTIONAL MATCH evidence = (post)-[matched:MATCHES {topic: topic.name}]->()-[:IN_CATEGORY]->{0,1}(first:Category)
  ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
  ()<-[:ANCHORED_AT]-(top WHERE top = topic)
WHERE first.title = matched.via
RETURN interest, label, evidence
