// The topics of a stored set, and the categories that anchor each.
// Parameter $codebook: a codebook's name; null for the main set. Default: null
// Returns: set, topic, anchors

MATCH (topic:Topic WHERE coalesce(topic.codebook = $codebook, $codebook IS NULL AND topic.active))
RETURN topic.set AS set, topic.name AS topic,
       COLLECT { MATCH (topic)-[:ANCHORED_AT]->(anchor) RETURN anchor.title ORDER BY anchor.title } AS anchors
ORDER BY topic
