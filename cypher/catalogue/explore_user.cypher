// What lies behind a user's interests? Their three strongest topics, the clearest post on each, and that post's path
// through the categories, as a picture.
// Parameter $user: a user's name. Example: "ada"
// Returns: interest, label, evidence
// Its answer quotes posts, or their words.

MATCH interest = (user:User {name: $user})-[weight:INTERESTED_IN]->(topic:Topic)
WITH user, topic, interest ORDER BY weight.weight DESC LIMIT 3
CALL (user, topic) {
  MATCH label = (user)-[:POSTED]->(post:PublicOwnPost)-[about:ABOUT]->(topic)
  RETURN label, post ORDER BY about.score DESC, post.key LIMIT 1
}
OPTIONAL MATCH evidence = (post)-[matched:MATCHES {topic: topic.name}]->()-[:IN_CATEGORY]->{0,1}(first:Category)
  ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
  ()<-[:ANCHORED_AT]-(top WHERE top = topic)
WHERE first.title = matched.via
RETURN interest, label, evidence
