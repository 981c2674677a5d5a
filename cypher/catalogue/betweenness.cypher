// Which words or categories lie on the most shortest paths in a user's network? Weights are affinities, so a link's
// length is 1 / weight. A large network is sampled, with a fixed seed.
// Parameter $user: a user's name. Example: "ada"
// Parameter $network: "words" (words and posts) or "topics" (posts, categories and topics). Default: "words"
// Parameter $posts: the keys of the posts to count, each with its weight; null for their own public posts. Default: null
// Parameter $exact_up_to: the most nodes for which every path is counted. Default: 2500
// Parameter $samples: how many starting nodes to sample beyond that. Default: 500
// Parameter $graph: an unused name for the GDS projection, or null for a random one. Default: null
// Returns: term, kind, weight, sampled; scaled to a maximum of 1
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
ORDER BY coalesce(one.title, one.key), coalesce(other.text, other.title, other.name)
WITH collect([one, other, weight]) AS links, coalesce($graph, randomUUID()) AS name
UNWIND links AS link
// Lengths are whole numbers, so that paths of equal length are found equal in whatever order they are added up.
WITH gds.graph.project(name, link[0], link[1], {relationshipProperties: {length: round(720720000 / link[2]) }},
                       {undirectedRelationshipTypes: ['*'], readConcurrency: 1}) AS graph
WITH graph.graphName AS name, graph.nodeCount AS nodes, graph.nodeCount > $exact_up_to AS sampled
WHERE name IS NOT NULL
CALL gds.betweenness.stream(name, {
  relationshipWeightProperty: 'length', concurrency: 1,
  samplingSize: CASE WHEN sampled THEN $samples ELSE nodes END, samplingSeed: 1
}) YIELD nodeId, score
WITH name, sampled, gds.util.asNode(nodeId) AS node, score
WHERE NOT node:Post
WITH name, sampled, collect({node: node, score: score}) AS scored, max(score) AS most
CALL gds.graph.drop(name) YIELD graphName
UNWIND scored AS each
WITH each.node AS node, each.score AS score, most, sampled
RETURN coalesce(node.text, node.title, node.name) AS term, labels(node)[0] AS kind,
       CASE WHEN most > 0 THEN round(score / most, 6) ELSE 0.0 END AS weight, sampled
ORDER BY weight DESC, term
