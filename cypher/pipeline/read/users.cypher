// A row for each person, with the counts that need no analysis.
// Returns: user, posts, reposts, non_public, first_post, last_post, fixes, checkins

MATCH (user:User)
OPTIONAL MATCH (user)-[:POSTED]->(post)
WITH user, count(post) AS posts, sum(toInteger(post.repost)) AS reposts, sum(toInteger(NOT post:Public)) AS non_public,
     min(post.time) AS first, max(post.time) AS last
RETURN user.name AS user, posts, coalesce(user.fixes, 0) AS fixes, COUNT { (user)-[:CHECKED_IN]->() } AS checkins,
       reposts, non_public, first.epochMillis AS first_post, last.epochMillis AS last_post
ORDER BY user
