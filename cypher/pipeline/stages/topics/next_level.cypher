// Which categories lie one step below these, and have no nearest topic yet?
// With `nearest_level` this is a breadth-first search down from all anchors at once, which cycles cannot lengthen. It
// goes in batches, so that millions of categories need no more memory than thousands.
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $parents: element ids of categories at the last level. Example: ["4:7a1c:12"]
// Returns: children

WITH COLLECT { MATCH (topic:Topic {key: $key}) RETURN topic } AS topics
UNWIND $parents AS id
MATCH (parent)<-[:SUBCATEGORY_OF]-(child)
WHERE elementId(parent) = id AND NOT EXISTS { (child)-[:NEAREST_TOPIC]->(topic) WHERE topic IN topics }
  AND NOT child.shortcut
RETURN collect(DISTINCT elementId(child)) AS children
