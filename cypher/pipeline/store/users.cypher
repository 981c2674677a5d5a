// Who is in the knowledge base?
// Returns: names

RETURN COLLECT { MATCH (user:User) RETURN user.name ORDER BY user.name } AS names
