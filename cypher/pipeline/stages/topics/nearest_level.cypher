// Give categories the nearest topics of their parents at the level above (equation 5.7). A category keeps every topic
// that ties, and `via` names its parent on the shortest path to each.
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $children: element ids from `next_level`. Example: ["4:7a1c:13"]
// Parameter $steps: their level. Example: 1

WITH COLLECT { MATCH (topic:Topic {key: $key}) RETURN topic } AS topics
UNWIND $children AS id
MATCH (child)
WHERE elementId(child) = id AND NOT EXISTS { (child)-[:NEAREST_TOPIC]->(topic) WHERE topic IN topics }
MATCH (child)-[:SUBCATEGORY_OF]->(parent)-[:NEAREST_TOPIC {steps: $steps - 1}]->(topic)
WHERE topic IN topics
WITH child, topic, min(parent.title) AS via
CREATE (child)-[:NEAREST_TOPIC {steps: $steps, via: via}]->(topic)
