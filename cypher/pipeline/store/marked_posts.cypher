// A user's posts of some moments, with their stored topics.
// Parameter $user: a user's name. Example: "ada"
// Parameter $times: in milliseconds since 1970. Example: [1741000000000]
// Returns: post, time, text, given

MATCH (:User {name: $user})-[:POSTED]->(post:Post WHERE post.time.epochMillis IN $times)
RETURN post.key AS post, post.time.epochMillis AS time, post.text AS text,
       COLLECT { MATCH (post)-[about:ABOUT]->(topic) RETURN topic.name ORDER BY about.rank } AS given
ORDER BY post DESC
