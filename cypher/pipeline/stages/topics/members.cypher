// Which categories and articles define each topic? The nearest first, and among those the largest.
// A dump's texts are cut at 2,000 characters, so of the long ones the most popular come first.
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $steps: how far below an anchor to look. Example: 3
// Parameter $most: how many categories, and how many articles, to take for a topic. Example: 300
// Returns: topic, kind, path, lead; a path runs from the member up to an anchor

MATCH (topic:Topic {key: $key})
CALL (topic) {
  MATCH (topic)<-[nearest:NEAREST_TOPIC WHERE nearest.steps <= $steps]-(category)
  WITH category, nearest.steps AS steps
  ORDER BY steps, COUNT { (category)<-[:IN_CATEGORY|SUBCATEGORY_OF]-() } DESC, category.title
  LIMIT $most
  RETURN collect({category: category, steps: steps}) AS near
}
CALL (topic, near) {
  UNWIND near AS each
  RETURN null AS article, each.category AS category
  UNION ALL
  UNWIND near AS each
  WITH each.category AS category, each.steps AS steps
  // A few from each category, so that one large category does not speak for the whole topic.
  CALL (topic, category, steps) {
    MATCH (category)<-[:IN_CATEGORY]-(article WHERE article.text IS NOT NULL)
    WITH article ORDER BY size(left(article.text, 1900)) DESC, coalesce(article.popularity, 0) DESC, size(article.text) DESC, article.title LIMIT 20
    WITH article WHERE NOT EXISTS {
      (article)-[:IN_CATEGORY]->()-[nearer:NEAREST_TOPIC]->(:Topic {key: $key}) WHERE nearer.steps < steps
    }
    RETURN article
  }
  WITH article, category, steps ORDER BY steps, category.title
  WITH article, collect(category)[0] AS category, min(steps) AS steps
  RETURN article, category
  ORDER BY steps, size(left(article.text, 1900)) DESC, coalesce(article.popularity, 0) DESC, size(article.text) DESC, article.title
  LIMIT $most
}
MATCH path = (category)
  ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
  ()<-[:ANCHORED_AT]-(top WHERE top = topic)
RETURN topic.name AS topic,
       CASE WHEN article IS NULL THEN 'category' ELSE 'article' END AS kind,
       [node IN [article] + nodes(path)[..-1] WHERE node IS NOT NULL | node.title] AS path,
       left(article.text, 600) AS lead
ORDER BY topic, kind, path
