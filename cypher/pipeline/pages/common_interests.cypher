// The articles that matter most to most of some users: by the sum of their weights.
// Parameter $users: names. Example: ["ada"]
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, term, people

MATCH (user:User WHERE user.name IN $users)-[interest:INTERESTED_IN]->(subject)
WITH subject, count(*) AS people, sum(interest.weight) AS weight WHERE subject:Article
WITH subject, people ORDER BY weight DESC, subject.title
WITH collect([subject, people]) AS found
UNWIND found[$skip..$skip + $limit] AS each
RETURN size(found) AS total, each[0].title AS term, each[1] AS people
