// A user's articles, phrases and gathering categories, the strongest first.
// Parameter $user: a user's name. Example: "ada"
// Parameter $withheld: the phrases that may not be shown. Example: []
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, term, kind, weight, posts, first, last

MATCH (:User {name: $user})-[interest:INTERESTED_IN|ACTIVATES WHERE interest.weight IS NOT NULL]->(subject)
WHERE subject:Article OR interest:ACTIVATES OR (subject:Phrase AND NOT subject.text IN $withheld)
WITH interest {.weight, .posts, .first, .last, term: coalesce(subject.title, subject.text),
               kind: CASE WHEN subject:Article THEN 'article' WHEN subject:Phrase THEN 'phrase' ELSE 'category' END} AS each
ORDER BY each.weight DESC, each.kind, each.term
WITH collect(each) AS found
UNWIND found[$skip..$skip + $limit] AS each
RETURN size(found) AS total, each.term AS term, each.kind AS kind, each.weight AS weight, each.posts AS posts,
       each.first AS first, each.last AS last
