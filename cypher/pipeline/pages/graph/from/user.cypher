// Start with the neighbours of a person. `weight` says how important each is.
// Parameter $name: where to start. Example: "ada"
// Parameter $since: the first local day. Example: "2025-03-03"
// Parameter $until: the last local day. Example: "2025-03-09"
// Parameter $recent: whether the posts of the period come first. Example: false

MATCH (start:User {name: $name})
CALL (start) {
  MATCH (start)-[interest:INTERESTED_IN|ACTIVATES]->(node WHERE node:Topic|Article OR interest:ACTIVATES)
  RETURN node, 'interested in' AS link, true AS outgoing, interest.weight AS weight
  UNION ALL
  MATCH (start)-[:MADE]->(visit)-[:AT]->(node)
  WHERE date(visit.end + duration({minutes: visit.utc_offset_min})) >= date($since)
    AND date(visit.start + duration({minutes: visit.utc_offset_min})) <= date($until)
  RETURN node, 'visits' AS link, true AS outgoing, 0.9 * max(node.importance) + 2 * toInteger($recent) AS weight
  UNION ALL
  MATCH (start)-[similar:SIMILAR_TO]->(node)
  RETURN node, 'similar to' AS link, true AS outgoing, 0.6 * similar.score AS weight
  UNION ALL
  MATCH (start)-[tie:INTERACTS_WITH]-(node)
  RETURN node, 'addresses' AS link, startNode(tie) = start AS outgoing, 0.9 - 4.5 / (5 + tie.replies + tie.reposts + tie.mentions) AS weight
  UNION ALL
  MATCH (start)-[:POSTED]->(node)
  RETURN node, 'wrote' AS link, true AS outgoing, 1.5 * toInteger($recent) AS weight
}
