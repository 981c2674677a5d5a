// Replace a user's stored interests.
// Parameter $user: a user's name. Example: "ada"
// Parameter $topics: the rows of user_topics. Example: [{"term": "music", "weight": 1.0, "posts": 3}]
// Parameter $categories: the rows of user_categories. Example: [{"term": "Jazz", "weight": 1.0, "posts": 3}]
// Parameter $interests: the rows of user_interests. Example: [{"term": "Miles Davis", "weight": 1.0, "kind": "article", "posts": 3}]
// Parameter $phrases: those of them that are phrases, by their texts. Example: {"#jazznight": {"weight": 0.5, "posts": 3}}

MATCH (user:User {name: $user})
CALL (user) {
  MATCH (user)-[old:INTERESTED_IN|ACTIVATES WHERE old.weight IS NOT NULL]->(:Topic|Category|Article|Phrase)
  DELETE old
}
CALL (user) {
  UNWIND [row IN $interests WHERE row.kind = 'category'] AS row
  MATCH (category:Category {title: row.term})
  CREATE (user)-[:ACTIVATES {weight: row.weight, posts: row.posts, articles: row.articles, first: row.first, last: row.last}]->(category)
}
CALL (user) {
  MATCH (subject:Topic {active: true})
  UNWIND [row IN $topics WHERE row.term = subject.name] AS row
  RETURN subject, row
  UNION ALL
  UNWIND $categories AS row
  MATCH (subject:Category {title: row.term})
  RETURN subject, row
  UNION ALL
  UNWIND [row IN $interests WHERE row.kind = 'article'] AS row
  MATCH (subject:Article {title: row.term})
  RETURN subject, row
  UNION ALL
  MATCH (user)-[:HAS_PHRASE]->(subject:Phrase)
  WITH subject, $phrases[subject.text] AS row WHERE row IS NOT NULL
  RETURN subject, row
}
CREATE (user)-[:INTERESTED_IN {weight: row.weight, posts: row.posts, first: row.first, last: row.last}]->(subject)
