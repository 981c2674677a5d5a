// Which topic set is the main one, and which are codebooks?
// Returns: keys, codebooks

RETURN COLLECT { MATCH (topic:Topic {active: true}) RETURN DISTINCT topic.key } AS keys,
       COLLECT { MATCH (topic:Topic WHERE topic.codebook IS NOT NULL) RETURN DISTINCT topic.key } AS codebooks
