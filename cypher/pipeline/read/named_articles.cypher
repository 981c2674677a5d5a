// Which of the articles that a user refers to go by a name, in any letter case, and in which posts?
// Parameter $user: a user's name. Example: "ada"
// Parameter $name: a title, with or without what follows it in brackets. Example: "jazz"
// Returns: term, kind, keys

MATCH (:User {name: $user})-[:POSTED]->(post)-[:REFERS_TO]->(article)
WHERE toLower($name) IN [toLower(article.title), toLower(split(article.title, ' (')[0])]
RETURN article.title AS term, 'article' AS kind, collect(post.key) AS keys
