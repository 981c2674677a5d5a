// Start with the neighbours of a category. `weight` says how important each is.
// Parameter $name: where to start. Example: "ada"

MATCH (start:Category {title: $name})
CALL (start) {
  MATCH (start)<-[interest:ACTIVATES]-(node:User)
  RETURN node, 'interested in' AS link, false AS outgoing, 0.3 + interest.weight AS weight
  UNION ALL
  MATCH (start)<-[:ANCHORED_AT]-(node:Topic {active: true})
  RETURN node, 'anchored at' AS link, false AS outgoing, 1 AS weight
  UNION ALL
  MATCH (start)-[:SUBCATEGORY_OF]->(node WHERE NOT coalesce(node.hidden, false))
  RETURN node, 'in' AS link, true AS outgoing, 0.35 AS weight
  UNION ALL
  MATCH (start)<-[:IN_CATEGORY|SUBCATEGORY_OF]-(node)
  RETURN node, 'in' AS link, false AS outgoing, 0.9 - 0.8 / (1 + COUNT { (node)<-[:INTERESTED_IN]-() }) AS weight
}
