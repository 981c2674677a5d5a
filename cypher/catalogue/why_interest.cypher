// Why does a user have an interest? Each post behind it, the words that refer to it, and the path from there.
// Parameter $user: a user's name. Example: "ada"
// Parameter $interest: a phrase's text, or an article's or a category's title. Example: "Mara Quill"
// Returns: id, time, text, words, score, weight, path
// Its answer quotes posts, or their words.

MATCH (user:User {name: $user})
CALL (user) {
  MATCH (user)-[:INTERESTED_IN]->(article:Article {title: $interest})
  RETURN article, [article.title] AS path
  UNION
  MATCH (user)-[:HAS_PHRASE]->(article:Phrase {text: $interest})
  RETURN article, [] AS path
  UNION
  MATCH (user)-[interest:ACTIVATES]->(category:Category {title: $interest})
  MATCH (article:Article WHERE article.title IN interest.articles)
  MATCH path = (article)-[:IN_CATEGORY]->(first WHERE NOT first.shortcut)
    (()-[:SUBCATEGORY_OF]->(parent WHERE NOT parent.shortcut)){0,2} (top)
  WHERE top.title = category.title
  WITH article, [node IN nodes(path) | node.title] AS path ORDER BY size(path), path
  RETURN article, collect(path)[0] AS path
}
MATCH (user)-[:POSTED]->(post:PublicOwnPost)-[link:REFERS_TO|SAYS]->(article)
WITH post, link, path ORDER BY link.score DESC, link.start, size(path)
WITH post, collect({link: link, path: path})[0] AS best
RETURN post.id AS id, post.time AS time, post.text AS text,
       substring(post.text, best.link.start, best.link.end - best.link.start) AS words, best.link.score AS score,
       best.link.weight AS weight, best.path AS path
ORDER BY score DESC, time DESC, post.key
