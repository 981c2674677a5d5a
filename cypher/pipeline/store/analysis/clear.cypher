// Delete what some stages have stored with users: their relationships, and the nodes that belong to them alone.
// Parameter $users: names. Example: ["ada"]
// Parameter $stages: the stages. Example: ["places"]
// Parameter $links: their relationships, by type. Example: {"MADE": {"ends": ["Visit"], "properties": []}}
// Parameter $labels: their nodes that belong to one person. Example: ["Visit", "Place"]

MATCH (user:User WHERE user.name IN $users)
FOREACH (analysis IN [(user)-[:ANALYSED]->(each:Analysis) WHERE each.stage IN $stages | each] | DETACH DELETE analysis)
WITH user
MATCH (user)-[link]->(near)
WITH link, near, $links[type(link)] AS own
WHERE any(label IN labels(near) WHERE label IN own.ends) AND all(key IN own.properties[..1] WHERE link[key] IS NOT NULL)
WITH link, [node IN [near] WHERE any(label IN labels(node) WHERE label IN $labels)] AS own
WITH link, own + COLLECT {
  UNWIND own AS near
  MATCH (near)-->(far WHERE any(label IN labels(far) WHERE label IN $labels))
  RETURN far
} AS own
WITH collect(link) AS links, collect(own) AS nodes
FOREACH (link IN links | DELETE link)
FOREACH (some IN nodes | FOREACH (node IN some | DETACH DELETE node))
