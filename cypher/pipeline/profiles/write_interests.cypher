// A user's interests: the scores of their own public posts, summed by topic and by category, and scaled to a maximum of 1.
// Parameter $user: a user's name. Example: "ada"

MATCH (user:User {name: $user})
CALL (user) {
  MATCH (user)-[old:INTERESTED_IN]->()
  DELETE old
}
CALL (user) {
  MATCH (user)-[:POSTED]->(post {public: true, repost: false})-[about:ABOUT]->(topic)
  RETURN topic AS subject, sum(about.score) AS score, count(*) AS posts
  UNION ALL
  MATCH (user)-[:POSTED]->(post {public: true, repost: false})-[about:ABOUT]->(topic),
        (post)-[evidence:MATCHES {topic: topic.name}]->()
  WITH evidence.via AS title, sum(about.score) AS score, count(DISTINCT post) AS posts
  MATCH (category:Category {title: title})
  RETURN category AS subject, score, posts
}
WITH user, subject:Topic AS layer, collect({subject: subject, score: score, posts: posts}) AS rows, max(score) AS most
UNWIND rows AS row
WITH user, row, row.subject AS subject, most
CREATE (user)-[:INTERESTED_IN {weight: round(row.score / most, 6), posts: row.posts}]->(subject)
