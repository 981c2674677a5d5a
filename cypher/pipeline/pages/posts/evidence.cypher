// The posts that speak most clearly for each topic, among some users. No two start alike.
// Parameter $users: names. Example: ["ada"]
// Parameter $top: how many for each topic. Example: 3
// Returns: topic, keys

MATCH (user:User WHERE user.name IN $users)
// Each person's best first, so that a cohort's posts are never all sorted at once.
CALL (user) {
  MATCH (user)-[:POSTED]->(post:Quotable)-[about:ABOUT {rank: 1}]->(topic)
  WITH topic, post, about.score AS score ORDER BY score DESC, post.time DESC, post.key
  WITH topic, collect([post, score])[..10 * $top] AS best
  UNWIND best AS each
  RETURN topic, each[0] AS post, each[1] AS score
}
WITH topic, post ORDER BY score DESC, post.time DESC, post.key
WITH topic, left(post.text, 30) AS opening, collect(post.key)[0] AS key
RETURN topic.name AS topic, collect(key)[..$top] AS keys
