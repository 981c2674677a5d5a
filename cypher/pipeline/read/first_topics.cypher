// How many of each user's own public posts have each topic first? The topic is null for those that have none.
// Returns: user, topic, posts

MATCH (user:User)-[:POSTED]->(post:PublicOwnPost)
OPTIONAL MATCH (post)-[:ABOUT {rank: 1}]->(topic)
RETURN user.name AS user, topic.name AS topic, count(*) AS posts
