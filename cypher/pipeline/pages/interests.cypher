// A user's articles and the categories that gather them, the strongest first.
// Parameter $user: a user's name. Example: "ada"
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, term, kind, weight, posts

MATCH (:User {name: $user})-[interest:INTERESTED_IN|ACTIVATES]->(subject WHERE subject:Article OR interest:ACTIVATES)
WHERE interest.weight IS NOT NULL
WITH interest {.weight, .posts, term: subject.title, kind: CASE WHEN subject:Article THEN 'article' ELSE 'category' END} AS each
ORDER BY each.weight DESC, each.kind, each.term
WITH collect(each) AS found
UNWIND found[$skip..$skip + $limit] AS each
RETURN size(found) AS total, each.term AS term, each.kind AS kind, each.weight AS weight, each.posts AS posts
