// Keep those on a topic.
// Parameter $topic: a topic's name. Example: "music"
// Parameter $codebook: a codebook's name; null for the main set. Default: null

MATCH (post)-[about:ABOUT|CODED]->(topic WHERE coalesce(topic.set = $codebook, about:ABOUT))
WITH post, about.score AS score, topic.name AS topic WHERE topic = $topic
WITH post, score
