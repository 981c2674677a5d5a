// Users' stored articles, phrases and gathering categories, the strongest first.
// Parameter $users: names. Example: ["ada"]
// Parameter $top: how many for each user. Example: 25
// Returns: user, term, weight, kind, posts, articles, first, last

MATCH (user:User WHERE user.name IN $users)-[interest:INTERESTED_IN|ACTIVATES]->(subject)
WHERE interest.weight IS NOT NULL AND (subject:Article|Phrase OR interest:ACTIVATES)
WITH user, interest, subject,
     CASE WHEN subject:Article THEN 'article' WHEN subject:Phrase THEN 'phrase' ELSE 'category' END AS kind
ORDER BY interest.weight DESC, kind, coalesce(subject.title, subject.text)
WITH user, collect([interest, subject, kind]) AS found
UNWIND found[..$top] AS each
WITH user, each[0] AS interest, each[1] AS subject, each[2] AS kind
RETURN user.name AS user, coalesce(subject.title, subject.text) AS term, interest.weight AS weight, kind, interest.posts AS posts,
       coalesce(interest.articles, [title IN [subject.title] WHERE kind = 'article']) AS articles,
       interest.first AS first, interest.last AS last
