// The posts that speak most clearly for each topic, among some users, with their paths.
// Parameter $users: names. Example: ["ada"]
// Parameter $top: how many for each topic. Example: 3
// Returns: topic, user, time, text, score, words, path

MATCH (user:User WHERE user.name IN $users)
// Each person's best first, so that a cohort's posts are never all sorted at once.
CALL (user) {
  MATCH (user)-[:POSTED]->(post:Quotable)-[about:ABOUT {rank: 1}]->(topic)
  WITH topic, post, about.score AS score ORDER BY score DESC, post.time DESC, post.key
  WITH topic, collect([post, score])[..10 * $top] AS best
  UNWIND best AS each
  RETURN topic, each[0] AS post, each[1] AS score
}
WITH topic, user, post, score ORDER BY score DESC, post.time DESC, post.key
WITH topic, collect({user: user, post: post, score: score})[..10 * $top] AS best
CALL (best) {
  UNWIND best AS each
  WITH left(each.post.text, 30) AS opening, collect(each)[0] AS each
  RETURN each ORDER BY each.score DESC LIMIT $top
}
WITH topic, each.user AS user, each.post AS post, each.score AS score
OPTIONAL MATCH (post)-[matched:MATCHES {topic: topic.name}]->(evidence)
OPTIONAL MATCH path = (:Category {title: matched.via})
  ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
  ()<-[:ANCHORED_AT]-(top WHERE top = topic)
RETURN topic.name AS topic, user.name AS user, post.time.epochMillis AS time, post.text AS text, score,
       [(post)-[about:ABOUT]->(topic) | about.words][0] AS words,
       [node IN [evidence] WHERE node:Article | node.title] + [node IN nodes(path)[..-1] | node.title] AS path
ORDER BY topic, score DESC, time DESC
