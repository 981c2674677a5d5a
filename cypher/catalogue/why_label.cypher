// Why does a post have its topics? The words that carried each, and the path to its anchor from a page that it names.
// Parameter $id: a post's id, or its key. Example: "ada-1"
// Returns: user, text, topic, score, match, words, path
// Its answer quotes posts, or their words.

CALL () {
  MATCH (post:Post {id: $id}) RETURN post
  UNION
  MATCH (post:Post {key: $id}) RETURN post
}
MATCH (user:User)-[:POSTED]->(post)-[about:ABOUT]->(topic)
OPTIONAL MATCH (post)-[matched:MATCHES {topic: topic.name}]->(evidence)
OPTIONAL MATCH path = (:Category {title: matched.via})
  ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
  ()<-[:ANCHORED_AT]-(top WHERE top = topic)
RETURN user.name AS user, post.text AS text, topic.name AS topic, about.score AS score, matched.score AS match,
       about.words AS words,
       [node IN [evidence] WHERE node:Article | node.title] + [node IN nodes(path)[..-1] | node.title] AS path
ORDER BY user, about.rank
