// Which of these users have posts from several networks, or a post that was taken for a copy?
// Parameter $users: names. Example: ["ada"]
// Returns: users

MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post)
WITH user, count(DISTINCT post.source) AS networks, sum(toInteger(post:CrossPost)) AS copies
WHERE networks > 1 OR copies > 0
RETURN collect(user.name) AS users
