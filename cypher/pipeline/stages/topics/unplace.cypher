// Remove a topic set's anchors and nearest categories.
// Parameter $key: the topic set's key. Example: "5e1b"

MATCH (topic:Topic {key: $key})
CALL (topic) { REMOVE topic.wiki } IN TRANSACTIONS
WITH collect(topic) AS topics
UNWIND topics AS topic
MATCH (topic)-[link:ANCHORED_AT|NEAREST_TOPIC]-()
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
