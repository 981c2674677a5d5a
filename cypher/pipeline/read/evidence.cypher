// The posts that speak most clearly for each of users' topics.
// Parameter $users: names. Example: ["ada"]
// Parameter $top: how many for each topic. Example: 3
// Parameter $quoted: the labels that a post needs to be quoted. Example: ["Public", "Own", "KnownAudience"]
// Returns: user, topic, key, time, text, score, evidence

MATCH (user:User WHERE user.name IN $users)
CALL (user) {
  MATCH (user)-[:POSTED]->(post WHERE all(label IN $quoted WHERE label IN labels(post)))-[about:ABOUT]->(topic)
  WITH topic, post, about ORDER BY about.score DESC, post.time DESC, post.key
  RETURN topic, collect({post: post, score: about.score})[..$top] AS best
}
UNWIND best AS each
WITH user, topic, each.post AS post, each.score AS score
RETURN user.name AS user, topic.name AS topic, post.key AS key, post.time.epochMillis AS time, post.text AS text, score,
       [(post)-[:MATCHES {topic: topic.name}]->(evidence) | evidence.title][0] AS evidence
ORDER BY user, topic, score DESC, time DESC, key
