// Which topics does each codebook have, and how many posts and people have each? These counts are not corrected.
// Returns: codebook, topic, posts, people

MATCH (topic:Topic WHERE topic.codebook IS NOT NULL)
OPTIONAL MATCH (topic)<-[:CODED]-(post:PublicOwnPost)<-[:POSTED]-(user)
RETURN topic.codebook AS codebook, topic.name AS topic, count(post) AS posts, count(DISTINCT user) AS people
ORDER BY codebook, posts DESC, topic
