// The articles that two users both keep returning to.
// Parameter $user: a user's name. Example: "ada"
// Parameter $other: another's. Example: "ben"
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, term

MATCH (:User {name: $user})-[mine:INTERESTED_IN]->(article:Article)<-[theirs:INTERESTED_IN]-(:User {name: $other})
WITH article ORDER BY mine.weight * theirs.weight DESC, article.title
WITH collect(article.title) AS found
UNWIND found[$skip..$skip + $limit] AS term
RETURN size(found) AS total, term
