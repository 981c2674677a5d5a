// Start with the neighbours of an article. `weight` says how important each is.
// Parameter $name: where to start. Example: "ada"

MATCH (start:Article {title: $name})
CALL (start) {
  MATCH (start)<-[interest:INTERESTED_IN]-(node:User)
  RETURN node, 'interested in' AS link, false AS outgoing, 0.3 + interest.weight AS weight
  UNION ALL
  MATCH (start)-[:IN_CATEGORY]->(node WHERE NOT coalesce(node.hidden, false))
  RETURN node, 'in' AS link, true AS outgoing, 0.35 AS weight
  UNION ALL
  MATCH (start)<-[link:REFERS_TO]-(node:Post)
  RETURN node, 'refers to' AS link, false AS outgoing, 0.3 * max(link.score) AS weight
}
