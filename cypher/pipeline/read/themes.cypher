// Users' stored themes.
// Parameter $users: names. Example: ["ada"]
// Parameter $quoted: the labels that a post needs to be quoted. Example: ["Public", "Own", "KnownAudience"]
// Returns: user, context, rank, name, posts, hours, terms, examples

MATCH (user:User WHERE user.name IN $users)-[:HAS_THEME]->(theme)
RETURN user.name AS user, theme.context AS context, theme.rank AS rank, theme.name AS name,
       theme.posts AS posts, theme.hours AS hours,
       COLLECT {
         MATCH (theme)-[includes:INCLUDES]->(term)
         WITH coalesce(term.kind, 'concept') AS facet, coalesce(term.text, term.name) AS name, includes.weight AS weight
         RETURN {facet: facet, term: name, weight: weight} ORDER BY facet, weight DESC, name
       } AS terms,
       COLLECT {
         MATCH (theme)-[:EXAMPLE]->(post WHERE all(label IN $quoted WHERE label IN labels(post)))
         RETURN post.text ORDER BY post.time, post.key
       } AS examples
ORDER BY user, context, rank
