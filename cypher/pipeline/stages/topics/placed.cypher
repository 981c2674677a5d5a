// How many topics of this set have their nearest categories worked out for today's wiki?
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $wiki: the wiki's version. Example: "simplewiki:42"
// Returns: topics

RETURN COUNT { (:Topic {key: $key, wiki: $wiki}) } AS topics
