// Give the themes that gather any of them.
// Returns: user, context, rank

MATCH (post)<-[:GATHERS]-(theme)
WITH DISTINCT theme
MATCH (user:User)-[:HAS_THEME]->(theme)
RETURN user.name AS user, theme.context AS context, theme.rank AS rank
