// Which words or categories have the most weight on their links in a user's network?
// Parameter $user: a user's name. Example: "ada"
// Parameter $network: "words" (words and posts) or "topics" (posts, categories and topics). Default: "words"
// Parameter $posts: the keys of the posts to count, each with its weight; null for their own public posts. Default: null
// Returns: term, kind, weight; scaled to a maximum of 1
// Its answer quotes posts, or their words.

// The network, as in user_network.
MATCH (:User {name: $user})-[:POSTED]->(post)
WITH post, CASE WHEN $posts IS NULL THEN toInteger(post:PublicOwnPost) ELSE $posts[post.key] END AS share
WHERE share > 0
CALL (post, share) {
  MATCH (post)-[uses:USES]->(word) WHERE $network = 'words'
  RETURN post AS one, word AS other, share * uses.weight AS weight
  UNION ALL
  MATCH (post)-[about:ABOUT]->(topic) WHERE $network = 'topics'
  OPTIONAL MATCH (post)-[evidence:MATCHES {topic: topic.name}]->()
  OPTIONAL MATCH path = (:Category {title: evidence.via})
    ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
    ()<-[:ANCHORED_AT]-(top WHERE top = topic)
  WITH [post] + coalesce(nodes(path), [topic]) AS chain, share * about.score AS score
  UNWIND range(1, size(chain) - 1) AS i
  RETURN chain[i - 1] AS one, chain[i] AS other,
         score * CASE WHEN i < size(chain) - 1 THEN size(chain) - 1 - i ELSE 1 END AS weight
}
WITH one, other, sum(weight) AS weight
UNWIND [one, other] AS node
WITH node, sum(weight) AS score
WHERE NOT node:Post
WITH collect({node: node, score: score}) AS scored, max(score) AS most
UNWIND scored AS each
WITH each.node AS node, each.score AS score, most
RETURN coalesce(node.text, node.title, node.name) AS term, labels(node)[0] AS kind,
       CASE WHEN most > 0 THEN round(score / most, 6) ELSE 0.0 END AS weight
ORDER BY weight DESC, term
