// Which themes does a user have in each context?
// Parameter $user: a user's name. Example: "ada"
// Returns: context, rank, posts, concepts, entities, hours
// Its answer quotes posts, or their words.

MATCH (:User {name: $user})-[:HAS_THEME]->(theme)
RETURN theme.context AS context, theme.rank AS rank, theme.posts AS posts,
       COLLECT { MATCH (theme)-[has:INCLUDES]->(word:Word) RETURN word.text ORDER BY has.weight DESC, word.text LIMIT 8 } AS concepts,
       COLLECT { MATCH (theme)-[has:INCLUDES]->(entity:Entity) RETURN entity.name ORDER BY has.weight DESC, entity.name } AS entities,
       theme.hours AS hours
ORDER BY context, rank
