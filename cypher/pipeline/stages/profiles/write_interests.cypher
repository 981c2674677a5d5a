// Replace a user's stored interests.
// Parameter $user: a user's name. Example: "ada"
// Parameter $topics: the rows of user_topics. Example: [{"term": "music", "weight": 1.0, "posts": 3}]
// Parameter $categories: the rows of user_categories. Example: [{"term": "Jazz", "weight": 1.0, "posts": 3}]

MATCH (user:User {name: $user})
CALL (user) {
  MATCH (user)-[old:INTERESTED_IN WHERE old.weight IS NOT NULL]->(:Topic|Category)
  DELETE old
}
CALL () {
  MATCH (subject:Topic {active: true})
  UNWIND [row IN $topics WHERE row.term = subject.name] AS row
  RETURN subject, row
  UNION ALL
  UNWIND $categories AS row
  MATCH (subject:Category {title: row.term})
  RETURN subject, row
}
CREATE (user)-[:INTERESTED_IN {weight: row.weight, posts: row.posts}]->(subject)
