// How many posts do these users have?
// Parameter $users: names. Example: ["ada"]
// Returns: posts

MATCH (user:User WHERE user.name IN $users)
RETURN sum(COUNT { (user)-[:POSTED]->() }) AS posts
