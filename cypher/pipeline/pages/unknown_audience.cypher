// Does any of these users have a post whose export does not say who could see it?
// Parameter $users: names. Example: ["ada"]
// Returns: found

RETURN EXISTS { (user:User WHERE user.name IN $users)-[:POSTED]->(post WHERE NOT post:Quotable AND post.audience_unknown) } AS found
