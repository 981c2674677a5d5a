// Start with the neighbours of a topic. `weight` says how important each is.
// Parameter $name: where to start. Example: "ada"

MATCH (start:Topic {active: true, name: $name})
CALL (start) {
  MATCH (start)<-[interest:INTERESTED_IN]-(node:User)
  RETURN node, 'interested in' AS link, false AS outgoing, interest.weight AS weight
  UNION ALL
  MATCH (start)-[:ANCHORED_AT]->(node)
  RETURN node, 'anchored at' AS link, true AS outgoing, 0.95 AS weight
  UNION ALL
  MATCH (start)<-[about:ABOUT]-(node:Post)
  RETURN node, 'about' AS link, false AS outgoing, 0.2 * about.score AS weight
}
