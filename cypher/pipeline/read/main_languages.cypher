// Which two languages does a user write most in?
// Parameter $user: a user's name. Example: "ada"
// Returns: languages

MATCH (:User {name: $user})-[:POSTED]->(:PublicOwnPost)-[:WRITTEN_IN]->(language)
WITH language.code AS code, count(*) AS posts ORDER BY posts DESC, code
WITH collect([code, posts]) AS found, sum(posts) AS all
RETURN [each IN found[..2] WHERE each[1] * 10 >= all | each[0]] AS languages
