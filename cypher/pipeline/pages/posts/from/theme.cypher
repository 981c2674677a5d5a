// Start with the posts of a theme.
// Parameter $user: a user's name. Example: "ada"
// Parameter $context: a theme's context. Example: "hashtag-time"
// Parameter $theme: its rank there. Example: 1

MATCH (:User {name: $user})-[:HAS_THEME]->(:Theme {context: $context, rank: $theme})-[:GATHERS]->(post:PublicOwnPost)
WITH post, 0 AS score
