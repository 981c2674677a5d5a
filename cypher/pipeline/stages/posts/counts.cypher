// How many posts does each of these users have?
// Parameter $users: names. Example: ["ada"]
// Returns: user, posts

UNWIND $users AS name
MATCH (user:User {name: name})
RETURN name AS user, COUNT { (user)-[:POSTED]->() } AS posts
