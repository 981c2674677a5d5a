// Link posts to the articles that they refer to.
// Parameter $rows: each post's key, with links of start, end, title and score. Example: [["9a1f", [[0, 11, "Miles Davis", 0.9]]]]

UNWIND $rows AS row
MATCH (post:Post {key: row[0]})
UNWIND row[1] AS link
MATCH (article:Article {title: link[2]})
CREATE (post)-[:REFERS_TO {start: link[0], end: link[1], score: link[3]}]->(article)
