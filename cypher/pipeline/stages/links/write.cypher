// Link posts to the articles that they refer to, and to their authors' phrases.
// Parameter $phrases: the key, the user and the text of the phrases in all rows. Example: [["77ab", "ada", "#jazznight"]]
// Parameter $rows: each post's key; its links of start, end, title, score and weight; and its phrases of start, end, position in that list and weight. Example: [["9a1f", [[0, 11, "Miles Davis", 0.9, 0.5]], [[13, 22, 0, 0.4]]]]

CALL () {
  UNWIND $phrases AS each
  MATCH (user:User {name: each[1]})
  MERGE (phrase:Phrase {key: each[0]}) ON CREATE SET phrase.text = each[2]
  MERGE (phrase)<-[:HAS_PHRASE]-(user)
  RETURN collect(phrase) AS phrases
}
UNWIND $rows AS row
MATCH (post:Post {key: row[0]})
CALL (post, row) {
  UNWIND row[1] AS link
  MATCH (article:Article {title: link[2]})
  CREATE (post)-[:REFERS_TO {start: link[0], end: link[1], score: link[3], weight: link[4]}]->(article)
}
UNWIND row[2] AS link
WITH post, link, phrases[link[2]] AS phrase
CREATE (post)-[:SAYS {start: link[0], end: link[1], weight: link[3]}]->(phrase)
