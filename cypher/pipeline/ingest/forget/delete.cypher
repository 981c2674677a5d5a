// Delete users on a server that cannot be rebuilt, with all that is theirs alone. What lies furthest from them goes
// first and the users last, so that an interrupted deletion can be run again.
// Parameter $users: names. Example: ["ada"]
// Parameter $added: the element ids of analysts' nodes that go with them. Example: ["4:7a1c:12"]
// Parameter $labels: the nodes that belong to one person. Example: ["Post", "Visit", "Place"]
// Parameter $links: graphkb's own relationships, by type. Example: {"AT": {"ends": ["Place"]}}

UNWIND $added AS element
MATCH (added WHERE elementId(added) = element)
CALL (added) { DETACH DELETE added } IN TRANSACTIONS OF 2000 ROWS
WITH count(*) AS done
MATCH path = (user:User WHERE user.name IN $users) (()-[link WHERE $links[type(link)] IS NOT NULL]->(step)
  WHERE any(label IN labels(step) WHERE label IN $labels AND label IN $links[type(link)].ends)){1,2} (own)
WITH own, min(length(path)) AS steps ORDER BY steps DESC
CALL (own) { DETACH DELETE own } IN TRANSACTIONS OF 2000 ROWS
WITH count(*) AS done
MATCH (unused:Word|Entity|Language|Footprint WHERE unused.xyz IS NOT NULL OR NOT (unused)--())
CALL (unused) { DETACH DELETE unused } IN TRANSACTIONS OF 10000 ROWS
WITH count(*) AS done
MATCH (user:User WHERE user.name IN $users)
FOREACH (load IN [(user)-[:LOADED]->(load) WHERE all(name IN [(other)-[:LOADED]->(load) | other.name] WHERE name IN $users) | load] |
  DETACH DELETE load)
DETACH DELETE user
