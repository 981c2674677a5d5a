// Store a set's topics, and tie each to those of its anchors that the wiki has: the categories at step 0.
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $set: its name. Example: "thesis20"
// Parameter $topics: its topics. Example: [{"name": "music", "anchors": ["Music"]}]
// Returns: anchors

UNWIND $topics AS row
MERGE (topic:Topic {key: $key, name: row.name})
  ON CREATE SET topic.set = $set, topic.active = false
WITH topic, row
UNWIND row.anchors AS title
OPTIONAL MATCH (redirect:Redirect {title: 'Category:' + title})
MATCH (anchor:Category {title: coalesce(substring(redirect.target, 9), title)})
WITH DISTINCT topic, anchor
CREATE (topic)-[:ANCHORED_AT]->(anchor)-[:NEAREST_TOPIC {steps: 0}]->(topic)
RETURN collect(DISTINCT elementId(anchor)) AS anchors
