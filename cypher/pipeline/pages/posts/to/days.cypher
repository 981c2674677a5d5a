// Count them by author, local day and topic. A post with several topics counts under each, but is `first` in one row only.
// Parameter $codebook: a codebook's name; null for the main set. Default: null
// Returns: user, day, topic, first, posts

MATCH (user:User)-[:POSTED]->(post)
WITH user, post, date(coalesce([(post)-[at:POSTED_AT]->() | at.time][0],
                      localdatetime(post.time) + duration({minutes: coalesce(post.utc_offset_min, 0)}))) AS day
OPTIONAL MATCH (post)-[about:ABOUT|CODED]->(topic WHERE coalesce(topic.set = $codebook, about:ABOUT))
WITH user, day, topic, coalesce(about.rank, 1) = 1 AS first, count(*) AS posts
RETURN user.name AS user, toString(day) AS day, topic.name AS topic, first, posts
