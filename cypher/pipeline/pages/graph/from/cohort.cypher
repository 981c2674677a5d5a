// Start with the neighbours of the cohort: its people, and their topics. `weight` says how important each is.
// Parameter $users: names. Example: ["ada"]

MATCH (start:Home)
CALL (start) {
  MATCH (node:User WHERE node.name IN $users)
  RETURN node, 'includes' AS link, true AS outgoing, 1 - 1.0 / (2 + COUNT { (node)--() }) AS weight
  UNION ALL
  MATCH (user:User WHERE user.name IN $users)-[interest:INTERESTED_IN]->(node:Topic)
  RETURN node, 'writes about' AS link, true AS outgoing, sum(interest.weight) / size($users) AS weight
}
