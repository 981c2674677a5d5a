// Which of a user's posts bear on each of some articles and phrases?
// Parameter $user: a user's name. Example: "ada"
// Parameter $terms: titles and phrases. Example: ["Jazz"]
// Returns: term, kind, key; the last is a list

MATCH (:User {name: $user})-[:POSTED|ENGAGED_WITH]->(post)-[link:REFERS_TO|SAYS|BY]->(subject)
WITH subject, collect(post.key) AS keys
WITH CASE WHEN subject:Phrase|Creator THEN [subject.text, 'phrase'] ELSE [subject.title, 'article'] END AS named, keys
WHERE named[0] IN $terms
RETURN named[0] AS term, named[1] AS kind, keys AS key
