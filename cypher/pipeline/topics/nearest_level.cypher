// Which categories lie exactly this many steps below their nearest topics (equation 5.7)?
// Run with $steps = 1, 2, ... until none is reached: a breadth-first search down from all anchors at once, which cycles
// cannot lengthen. A category keeps every topic that ties, and `via` names its parent on the shortest path to each.
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $steps: the level. Example: 1
// Returns: reached

WITH COLLECT { MATCH (topic:Topic {key: $key}) RETURN topic } AS topics
UNWIND topics AS topic
MATCH (topic)<-[:NEAREST_TOPIC {steps: $steps - 1}]-(parent)
WITH DISTINCT topics, parent
MATCH (parent)<-[:SUBCATEGORY_OF]-(child)
WITH DISTINCT topics, child
WHERE NOT child.shortcut AND NOT EXISTS { (child)-[:NEAREST_TOPIC]->(topic) WHERE topic IN topics }
CALL (topics, child) {
  MATCH (child)-[:SUBCATEGORY_OF]->(parent)-[:NEAREST_TOPIC {steps: $steps - 1}]->(topic)
  WHERE topic IN topics
  WITH child, topic, min(parent.title) AS via
  CREATE (child)-[:NEAREST_TOPIC {steps: $steps, via: via}]->(topic)
} IN TRANSACTIONS OF 10000 ROWS
RETURN count(*) AS reached
