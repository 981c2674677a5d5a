// Which topics lie above these articles, and by what shortest path?
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $titles: articles. Example: ["Miles Davis"]
// Parameter $steps: how far below an anchor an article's category may lie. Example: 4
// Returns: title, topic, share, path; `share` is that of the article's categories which lead to the topic

UNWIND $titles AS title
MATCH (article:Article {title: title})-[:IN_CATEGORY]->(category)
      -[nearest:NEAREST_TOPIC WHERE nearest.steps <= $steps]->(topic {key: $key})
WITH article, topic, category ORDER BY nearest.steps, category.title
WITH article, topic, collect(category)[0] AS category, count(*) AS leading
MATCH path = (category)
  ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
  ()<-[:ANCHORED_AT]-(top WHERE top = topic)
RETURN article.title AS title, topic.name AS topic,
       toFloat(leading) / COUNT { (article)-[:IN_CATEGORY]->(each) WHERE each = category OR NOT each.shortcut } AS share,
       [node IN nodes(path)[..-1] | node.title] AS path
