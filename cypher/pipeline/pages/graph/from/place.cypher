// Start with the neighbours of a place. `weight` says how important each is.
// Parameter $name: where to start. Example: "ada"

MATCH (start:Place {id: $name})
CALL (start) {
  MATCH (start)<-[:AT]-()<-[:MADE]-(node:User)
  WITH DISTINCT node
  RETURN node, 'visits' AS link, false AS outgoing, 1 AS weight
  UNION ALL
  MATCH (start)-[next:NEXT]-(node WHERE node <> start)
  RETURN node, 'then' AS link, startNode(next) = start AS outgoing, 1 - 1.0 / (1 + next.count) AS weight
  UNION ALL
  MATCH (start)<-[:AT]-()<-[:DURING]-(node)
  RETURN node, 'written at' AS link, false AS outgoing, 0.1 AS weight
}
