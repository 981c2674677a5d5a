// The stored nearest others of some users, each pair once, with the first articles that both keep returning to.
// Parameter $users: names. Example: ["ada"]
// Parameter $among: the only users who may be named, or null for all. Example: null
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, user, other, score, interests

MATCH (user:User WHERE user.name IN $users)-[similar:SIMILAR_TO WHERE similar.score > 0]->(other)
WHERE NOT (other.name < user.name AND other.name IN $users AND (other)-[:SIMILAR_TO]->(user))
  AND ($among IS NULL OR other.name IN $among)
WITH user, other, similar.score AS score ORDER BY score DESC, user.name, other.name
WITH collect([user, other, score]) AS found
UNWIND found[$skip..$skip + $limit] AS each
WITH size(found) AS total, each[0] AS user, each[1] AS other, each[2] AS score
RETURN total, user.name AS user, other.name AS other, score,
       COLLECT {
         MATCH (user)-[mine:INTERESTED_IN]->(article:Article)<-[theirs:INTERESTED_IN]-(other)
         RETURN article.title ORDER BY mine.weight * theirs.weight DESC, article.title LIMIT 4
       } AS interests
