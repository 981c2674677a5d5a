// Link posts to the topics of a codebook.
// Parameter $key: the codebook's key. Example: "5e1b"
// Parameter $topics: each topic's labels; a label is the post's key, score, rank, words, kind and path. Example: {"enjoys": [["9a1f", 0.9, 1, ["lovely"], "name", []]]}

MATCH (topic:Topic {key: $key})
UNWIND $topics[topic.name] AS label
MATCH (post:Post|Item {key: label[0]})
CREATE (post)-[:CODED {score: label[1], rank: label[2], words: label[3], kind: label[4], path: label[5]}]->(topic)
