// By which shortest path does each of some articles and categories lead up to a topic?
// Parameter $titles: their titles. Example: ["Jazz"]
// Returns: title, path

UNWIND $titles AS title
CALL (title) {
  CALL (title) {
    MATCH (:Article {title: title})-[:IN_CATEGORY]->(category) RETURN category
    UNION
    MATCH (category:Category {title: title}) RETURN category
  }
  MATCH (category)-[near:NEAREST_TOPIC]->(topic WHERE topic.codebook IS NULL)
  WITH category, topic ORDER BY near.steps, category.title, topic.name LIMIT 1
  MATCH path = (category)
    ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
    ()<-[:ANCHORED_AT]-(top WHERE top = topic)
  RETURN [node IN nodes(path)[..-1] WHERE node.title <> title | node.title] AS above ORDER BY size(above) LIMIT 1
}
RETURN title, [title] + above AS path
