// Which words or categories are central in a user's network, by being linked to central ones? This is the weighted
// eigenvector centrality. In a network of several parts, only the part with the largest eigenvalue has weight.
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

// Number the nodes, and list each one's neighbours as [number, weight].
UNWIND [[one, other], [other, one]] AS ends
WITH ends[0] AS node, collect([ends[1], weight]) AS links ORDER BY elementId(node)
WITH collect(node) AS nodes, collect(links) AS links
CALL (nodes, links) {
  UNWIND range(0, size(nodes) - 1) AS number
  UNWIND links[number] AS link
  WITH link[0] AS node, collect([number, link[1]]) AS neighbours ORDER BY elementId(node)
  RETURN collect(neighbours) AS matrix
}

// Power iteration. GDS is not used: its weighted eigenvector scales each node's weights, which is another measure.
// Adding a tenth of the eigenvalue to the diagonal stops words and posts from trading their weight for ever. Momentum
// (taking off a part of the vector before) makes it settle soon even where two parts are nearly equal.
WITH nodes, reduce(
  state = {x: [row IN matrix | 1 / sqrt(size(matrix))], before: [row IN matrix | 0.0], settled: size(matrix) = 0},
  step IN range(1, 3000) |
  CASE WHEN state.settled THEN state ELSE
    [product IN [[row IN matrix | reduce(sum = 0.0, link IN row | sum + link[1] * state.x[link[0]])]] |
    [value IN [sqrt(reduce(sum = 0.0, y IN product | sum + y * y))] |
    [next IN [[i IN range(0, size(matrix) - 1) |
               product[i] / value + 0.1 * state.x[i] - 0.29 * state.before[i]]] |
    [norm IN [sqrt(reduce(sum = 0.0, y IN next | sum + y * y))] | {
      x: [y IN next | y / norm],
      before: [y IN state.x | y / norm],
      settled: all(i IN range(0, size(matrix) - 1) WHERE abs(product[i] / value - state.x[i]) < 1e-8)
    }][0]][0]][0]][0]
  END
).x AS vector
UNWIND range(0, size(nodes) - 1) AS number
WITH nodes[number] AS node, abs(vector[number]) AS score
WHERE NOT node:Post
WITH collect({node: node, score: score}) AS scored, max(score) AS most
UNWIND scored AS each
WITH each.node AS node, each.score AS score, most
RETURN coalesce(node.text, node.title, node.name) AS term, labels(node)[0] AS kind,
       CASE WHEN most > 0 THEN round(score / most, 6) ELSE 0.0 END AS weight
ORDER BY weight DESC, term
