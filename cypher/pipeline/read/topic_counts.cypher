// How many of each user's `own` public posts have each topic? The topic is null for those that have none.
// Parameter $codebook: a codebook's name; null for the main set. Default: null
// Returns: user, topic, posts, own

MATCH (user:User)
WITH user, COUNT { (user)-[:POSTED]->(:PublicOwnPost) } AS own
MATCH (user)-[:POSTED]->(post:PublicOwnPost)
OPTIONAL MATCH (post)-[about:ABOUT|CODED]->(topic WHERE coalesce(topic.set = $codebook, about:ABOUT))
RETURN user.name AS user, topic.name AS topic, count(*) AS posts, own
