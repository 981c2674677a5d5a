// Mark a topic set as the one that posts are labelled with.
// Parameter $key: the topic set's key. Example: "5e1b"

MATCH (topic:Topic {key: $key})
SET topic.active = true
