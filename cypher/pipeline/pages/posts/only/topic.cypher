// Keep those on a topic.
// Parameter $rank: 1 for posts whose first topic it is, or 3 for all that have it. Example: 1
// Parameter $topic: a topic's name. Example: "music"

MATCH (post)-[about:ABOUT WHERE about.rank <= $rank]->(topic)
WITH post, about.score AS score, topic.name AS topic WHERE topic = $topic
WITH post, score
