// Which news enriched a user's posts, and with which words?
// Parameter $user: a user's name. Example: "ada"
// Returns: time, text, words, headlines
// Its answer quotes posts, or their words.

MATCH (:User {name: $user})-[:POSTED]->(post:Public)
WHERE (post)-[:ENRICHED_BY]->()
RETURN post.time AS time, post.text AS text,
       COLLECT { MATCH (post)-[:USES {enriched: true}]->(word) RETURN word.text ORDER BY word.text } AS words,
       COLLECT { MATCH (post)-[by:ENRICHED_BY]->(news) RETURN news.title ORDER BY by.score DESC } AS headlines
ORDER BY time
