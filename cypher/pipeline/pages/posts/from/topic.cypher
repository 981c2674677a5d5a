// Start with the posts on a topic.
// Parameter $topic: a topic's name. Example: "music"
// Parameter $rank: 1 for posts whose first topic it is, or 3 for all that have it. Example: 1

MATCH (:Topic {active: true, name: $topic})<-[about:ABOUT WHERE about.rank <= $rank]-(post:PublicOwnPost)
WITH post, about.score AS score
