// Which topic set are posts labelled with?
// Returns: keys

MATCH (topic:Topic {active: true})
RETURN collect(DISTINCT topic.key) AS keys
