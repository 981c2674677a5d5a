// Record which wiki a set's nearest topics were worked out for.
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $wiki: the wiki's version. Example: "simplewiki:42"

MATCH (topic:Topic {key: $key})
SET topic.wiki = $wiki
