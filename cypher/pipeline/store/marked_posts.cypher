// A user's posts of some moments, with their stored topics.
// Parameter $user: a user's name. Example: "ada"
// Parameter $times: in milliseconds since 1970. Example: [1741000000000]
// Parameter $codebook: a codebook's name; null for the main set. Default: null
// Returns: post, id, time, text, labels, given

MATCH (:User {name: $user})-[:POSTED]->(post:Post WHERE post.time.epochMillis IN $times)
RETURN post.key AS post, coalesce(toStringOrNull(post.id), post.key) AS id, post.time.epochMillis AS time,
       post.text AS text, labels(post) AS labels,
       COLLECT {
         MATCH (post)-[about:ABOUT|CODED]->(topic WHERE coalesce(topic.set = $codebook, about:ABOUT))
         RETURN topic.name ORDER BY about.rank
       } AS given
ORDER BY post DESC
