// Which topics lie above a category, and by what shortest path?
// Parameter $title: a category's title. Example: "Jazz"
// Returns: topic, steps, path; nearest first

// The step limit is deliberate: long chains drift off subject.
MATCH (topic:Topic {active: true})-[:ANCHORED_AT]->(anchor)
MATCH path = SHORTEST 1
  (:Category {title: $title}) ((child WHERE NOT child.shortcut)-[:SUBCATEGORY_OF]->()){0,8} (anchor)
WITH topic, [category IN nodes(path) | category.title] AS titles ORDER BY size(titles), titles
WITH topic, collect(titles)[0] AS path
RETURN topic.name AS topic, size(path) - 1 AS steps, path
ORDER BY steps, topic
