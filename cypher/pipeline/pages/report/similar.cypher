// The stored nearest others of some users.
// Parameter $users: names. Example: ["ada"]
// Returns: user, other, score

MATCH (user:User WHERE user.name IN $users)-[similar:SIMILAR_TO]->(other)
RETURN user.name AS user, other.name AS other, similar.score AS score
ORDER BY score DESC, user, other
