// The active topics, and the categories that anchor each.
// Returns: set, topic, anchors

MATCH (topic:Topic {active: true})
RETURN topic.set AS set, topic.name AS topic,
       COLLECT { MATCH (topic)-[:ANCHORED_AT]->(anchor) RETURN anchor.title ORDER BY anchor.title } AS anchors
ORDER BY topic
