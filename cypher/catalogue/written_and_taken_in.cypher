// Does a user write about what they take in? Each topic's share of their own public posts, and of their actions that have a text.
// Parameter $user: a user's name. Example: "ada"
// Parameter $action: "watch", "listen", "search", "browse" or "like"; null for all. Default: null
// Returns: topic, posts, share_of_posts, actions, share_of_actions
// Its answer tells of people's activity.

MATCH (user:User {name: $user})
CALL (user) {
  MATCH (user)-[:POSTED]->(record:PublicOwnPost)
  RETURN record, 1 AS posts, 0 AS actions
  UNION ALL
  MATCH (user)-[done:ENGAGED_WITH WHERE coalesce(done.action = $action, true)]->(record:Item)
  RETURN record, 0 AS posts, done.count AS actions
}
WITH collect([record, posts, actions]) AS rows, sum(posts) AS all_posts, sum(actions) AS all_actions
UNWIND rows AS row
WITH row[0] AS record, row, all_posts, all_actions
MATCH (record)-[:ABOUT]->(topic:Topic)
WITH topic.name AS topic, sum(row[1]) AS posts, sum(row[2]) AS actions, all_posts, all_actions
RETURN topic, posts, CASE WHEN all_posts > 0 THEN round(1.0 * posts / all_posts, 3) END AS share_of_posts,
       actions, CASE WHEN all_actions > 0 THEN round(1.0 * actions / all_actions, 3) END AS share_of_actions
ORDER BY actions DESC, posts DESC, topic
