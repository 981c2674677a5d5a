// Which of a user's public posts have no topic?
// Parameter $user: a user's name. Example: "ada"
// Returns: time, language, text

MATCH (:User {name: $user})-[:POSTED]->(post {public: true})-[:WRITTEN_IN]->(language)
WHERE NOT (post)-[:ABOUT]->()
RETURN post.time AS time, language.code AS language, post.text AS text
ORDER BY time
