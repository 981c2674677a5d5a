// On which days, counted from 1970 in UTC, has each user posted?
// Parameter $users: names. Example: ["ada"]
// Returns: user, days

MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post:Post WHERE post.time IS :: ZONED DATETIME NOT NULL)
RETURN user.name AS user, collect(DISTINCT toInteger(floor(post.time.epochSeconds / 86400.0))) AS days
