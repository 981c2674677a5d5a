// Which posts does each of a user's themes have?
// Parameter $user: a user's name. Example: "ada"
// Returns: themes, as lists of context, rank and the posts' keys

MATCH (user:User {name: $user})
RETURN [(user)-[:HAS_THEME]->(theme:Theme WHERE theme.context IS NOT NULL) |
        [theme.context, theme.rank, [(theme)-[:GATHERS]->(post) | post.key]]] AS themes
