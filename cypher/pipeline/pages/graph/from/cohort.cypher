// Start with the neighbours of the cohort: its people, and their topics. `weight` says how important each is.
// Parameter $users: names. Example: ["ada"]

MATCH (start:Home)
CALL (start) {
  MATCH (node:User WHERE node.name IN $users)
  RETURN node, 'includes' AS link, true AS outgoing, 1 - 1.0 / (2 + COUNT { (node)--() }) AS weight
  UNION ALL
  MATCH (user:User WHERE user.name IN $users)-[interest:INTERESTED_IN]->(node:Topic)
  WITH node, sum(interest.weight) AS weight ORDER BY weight DESC, node.name
  WITH collect(node) AS topics
  UNWIND range(0, size(topics) - 1) AS rank
  RETURN topics[rank] AS node, 'writes about' AS link, true AS outgoing, 5.0 / (rank + 1) AS weight
}
