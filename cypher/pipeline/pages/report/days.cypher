// How many of some users' posts have each topic first, day by day?
// Parameter $users: names. Example: ["ada"]
// Returns: topic, day, posts; a day is counted from 1970

MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post:PublicOwnPost)-[:ABOUT {rank: 1}]->(topic)
RETURN topic.name AS topic, post.time.epochSeconds / 86400 AS day, count(*) AS posts
