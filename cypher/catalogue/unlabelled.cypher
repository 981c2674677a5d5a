// Which of a user's public posts have no topic?
// Parameter $user: a user's name. Example: "ada"
// Returns: time, language, text
// Its answer quotes posts, or their words.

MATCH (:User {name: $user})-[:POSTED]->(post:Public)-[:WRITTEN_IN]->(language)
WHERE NOT (post)-[:ABOUT]->()
RETURN post.time AS time, language.code AS language, post.text AS text
ORDER BY time
