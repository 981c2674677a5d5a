// Start with the posts on a topic.
// Parameter $topic: a topic's name. Example: "music"
// Parameter $codebook: a codebook's name; null for the main set. Default: null

MATCH (topic:Topic {name: $topic})<-[about:ABOUT|CODED WHERE coalesce(topic.set = $codebook, about:ABOUT)]-(post:PublicOwnPost)
WITH post, about.score AS score
