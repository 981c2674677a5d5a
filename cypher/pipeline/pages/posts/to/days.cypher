// Count them by author, local day and first topic.
// Returns: user, day, topic, posts

MATCH (user:User)-[:POSTED]->(post)
WITH user, [(post)-[:ABOUT {rank: 1}]->(topic) | topic][0] AS topic,
     date(coalesce([(post)-[at:POSTED_AT]->() | at.time][0],
          localdatetime(post.time) + duration({minutes: coalesce(post.utc_offset_min, 0)}))) AS day
WITH user, day, topic, count(*) AS posts
RETURN user.name AS user, toString(day) AS day, topic.name AS topic, posts
