// Start with the neighbours of a post. `weight` says how important each is.
// Parameter $name: where to start. Example: "ada"

MATCH (start:Post&Public {key: $name})
CALL (start) {
  MATCH (start)<-[:POSTED]-(node:User)
  RETURN node, 'wrote' AS link, false AS outgoing, 2 AS weight
  UNION ALL
  MATCH (start)-[about:ABOUT]->(node)
  RETURN node, 'about' AS link, true AS outgoing, about.score AS weight
  UNION ALL
  MATCH (start)-[link:REFERS_TO]->(node)
  RETURN node, 'refers to' AS link, true AS outgoing, max(link.score) AS weight
  UNION ALL
  MATCH (start)-[:DURING]->()-[:AT]->(node)
  RETURN node, 'written at' AS link, true AS outgoing, 0.8 AS weight
  UNION ALL
  MATCH (start)-[reply:REPLIES_TO]-(node)
  RETURN node, 'replies to' AS link, startNode(reply) = start AS outgoing, 0.7 AS weight
}
