// Move what analysts added to a node to the one that takes its place. Where both have a property, the heir's stays.
// Parameter $pairs: the element ids of each node and its heir. Example: [["4:7a1c:12", "4:7a1c:13"]]
// Parameter $node: what graphkb itself stores on such a node. Example: {"labels": ["User"], "properties": {"name": "STRING"}}
// Parameter $links: graphkb's own relationships, by type. Example: {"AT": {"starts": ["Visit"], "ends": ["Place"], "properties": []}}

UNWIND $pairs AS pair
MATCH (old WHERE elementId(old) = pair[0])
MATCH (heir WHERE elementId(heir) = pair[1])
CALL (old, heir) {
  SET heir:$([label IN labels(old) WHERE NOT label IN $node.labels])
  WITH old, heir
  UNWIND [key IN keys(old) WHERE $node.properties[key] IS NULL AND heir[key] IS NULL] AS key
  SET heir[key] = old[key]
}
CALL (old, heir) {
  MATCH (old)-[link]-()
  WITH DISTINCT heir, old, link
  WITH heir, old, link, startNode(link) AS one, endNode(link) AS other, $links[type(link)] AS own
  WHERE own IS NULL OR NOT (any(label IN labels(one) WHERE label IN own.starts)
    AND any(label IN labels(other) WHERE label IN own.ends))
    OR (size(own.properties) > 0 AND link[own.properties[0]] IS NULL)
  WITH link, CASE WHEN one = old THEN heir ELSE one END AS one, CASE WHEN other = old THEN heir ELSE other END AS other
  CREATE (one)-[copy:$(type(link))]->(other)
  SET copy = properties(link)
  DELETE link
}
