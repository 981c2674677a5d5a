// Count them, and those that have each of some words and entities, and each hour.
// Parameter $words: words. Example: ["trio"]
// Parameter $entities: their keys. Example: ["hashtag:#jazz"]
// Parameter $readable: the labels that a post needs for its text to be shown. Example: ["Public", "KnownAudience"]
// Returns: posts, terms, hours

WITH collect(post) AS posts
WITH posts, COLLECT { MATCH (word:Word WHERE word.text IN $words) RETURN word }
          + COLLECT { MATCH (entity:Entity WHERE entity.key IN $entities) RETURN entity } AS terms
RETURN size(posts) AS posts,
       COLLECT {
         UNWIND posts AS post
         MATCH (post)-[uses:USES|MENTIONS]->(term) WHERE term IN terms AND all(label IN $readable WHERE label IN labels(post))
         WITH term, count(CASE WHEN NOT coalesce(uses.enriched, false) THEN 1 END) AS having
         RETURN [coalesce(term.key, term.text), having]
       } AS terms,
       COLLECT {
         UNWIND posts AS post
         MATCH (post)-[:POSTED_AT]->(hour)
         WITH hour, count(*) AS having
         RETURN [hour.hour, having]
       } AS hours
