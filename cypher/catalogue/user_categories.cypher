// Which Wikipedia categories does a user write about? Each category on a label's path to its anchor gets the label's
// score times (steps to the anchor + 1), as in equation 6.3, so that specific interests stand out.
// Parameter $user: a user's name. Example: "ada"
// Parameter $posts: the keys of the posts or items to count, each with its weight; null for their own public posts. Default: null
// Returns: term, weight, posts; scaled to a maximum of 1

MATCH (:User {name: $user})-[:POSTED|ENGAGED_WITH]->(post)
WITH DISTINCT post, CASE WHEN $posts IS NULL THEN toInteger(post:PublicOwnPost) ELSE $posts[post.key] END AS share
WHERE share > 0
MATCH (post)-[about:ABOUT]->(topic), (post)-[evidence:MATCHES {topic: topic.name}]->()
WITH topic, evidence.via AS title, sum(share * about.score) AS score, count(*) AS posts
// With `topic` itself at the end of the pattern, Neo4j would search down from it, through the whole wiki.
MATCH path = (:Category {title: title})
  ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
  ()<-[:ANCHORED_AT]-(top WHERE top = topic)
UNWIND range(0, length(path) - 1) AS i
WITH nodes(path)[i] AS category, sum(score * (length(path) - i)) AS score, sum(posts) AS posts
WITH collect({term: category.title, score: score, posts: posts}) AS scored, max(score) AS most
UNWIND scored AS each
RETURN each.term AS term, round(each.score / most, 6) AS weight, each.posts AS posts
ORDER BY weight DESC, term
