// Which of a user's posts speak most clearly for a topic?
// Parameter $user: a user's name. Example: "ada"
// Parameter $topic: a topic's name. Example: "music"
// Parameter $top: how many. Default: 10
// Returns: id, time, text, score, evidence
// Its answer quotes posts, or their words.

MATCH (:User {name: $user})-[:POSTED]->(post:PublicOwnPost)-[about:ABOUT]->(:Topic {name: $topic})
WITH post, about ORDER BY about.score DESC, post.time LIMIT $top
RETURN coalesce(post.id, post.key) AS id, post.time AS time, post.text AS text, about.score AS score,
       [(post)-[:MATCHES {topic: $topic}]->(evidence) | evidence.title][0] AS evidence
