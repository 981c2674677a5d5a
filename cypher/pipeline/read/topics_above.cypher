// Which of the active topics are nearest to each of these categories?
// Parameter $titles: categories. Example: ["Jazz"]
// Returns: title, topics

MATCH (category:Category WHERE category.title IN $titles)-[:NEAREST_TOPIC]->(topic {active: true})
RETURN category.title AS title, collect(topic.name) AS topics
