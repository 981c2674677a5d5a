// Link posts to their topics, and to the evidence for each. `via` is the first category on the way to the anchor.
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $evidence: kinds and titles. Example: [["article", "Miles Davis"]]
// Parameter $rows: each post's key and labels; a label is topic, score, position in the evidence, match, via, words. Example: [["9a1f", [["music", 0.9, 0, 0.6, "Jazz", ["Davis"]]]]]

WITH COLLECT { MATCH (topic:Topic {key: $key}) RETURN topic } AS topics,
     COLLECT {
       UNWIND $evidence AS each
       OPTIONAL MATCH (article:Article {title: each[1]}) WHERE each[0] = 'article'
       OPTIONAL MATCH (category:Category {title: each[1]}) WHERE each[0] = 'category'
       RETURN [coalesce(article, category)]
     } AS found
WITH topics, [topic IN topics | topic.name] AS names, found
UNWIND $rows AS row
MATCH (post:Post|Item {key: row[0]})
WITH post, topics, names, found, row[1] AS labels
UNWIND range(1, size(labels)) AS rank
WITH post, rank, labels[rank - 1] AS label, topics, names, found
WITH post, rank, label, found[label[2]][0] AS evidence,
     topics[[i IN range(0, size(names) - 1) WHERE names[i] = label[0]][0]] AS topic
CREATE (post)-[:ABOUT {score: label[1], rank: rank, words: label[5]}]->(topic)
WITH post, label, evidence WHERE evidence IS NOT NULL
CREATE (post)-[:MATCHES {score: label[3], topic: label[0], via: label[4]}]->(evidence)
