// What is a user's weighted network (thesis 6.2.1)? A word and its post weigh 1 / (words - 1) (6.1). A post and the
// category of its evidence weigh the topic's score times (steps to the anchor + 1) (6.2), and each link on the way up
// weighs that product for its upper end, summed over the posts (6.3). The last link, to the topic, weighs the score.
// Parameter $user: a user's name. Example: "ada"
// Parameter $network: "words" (words and posts) or "topics" (posts, categories and topics). Default: "words"
// Parameter $posts: the keys of the posts to count, each with its weight; null for their own public posts. Default: null
// Returns: source, source_kind, target, target_kind, weight; a post is named by its key
// Its answer quotes posts, or their words.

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
RETURN coalesce(one.title, one.key) AS source, CASE WHEN one:Post THEN 'Post' ELSE 'Category' END AS source_kind,
       coalesce(other.text, other.title, other.name) AS target, labels(other)[0] AS target_kind, weight
ORDER BY weight DESC, source, target
