// Mark some topic sets as the stored codebooks.
// Parameter $keys: their keys. Example: ["5e1b"]

MATCH (topic:Topic WHERE topic.key IN $keys)
SET topic.codebook = topic.set
