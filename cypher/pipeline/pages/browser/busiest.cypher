// The person with most posts. The browser's guide is served without a login, so it holds this query, and no name.
// Returns: user

MATCH (user:User)
RETURN user ORDER BY COUNT { (user)-[:POSTED]->() } DESC, user.name LIMIT 1
