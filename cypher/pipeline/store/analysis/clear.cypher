// Delete users' derived relationships, and the derived nodes that belong to them alone.
// Parameter $users: names. Example: ["ada"]
// Parameter $links: each type of relationship, with the labels that it leads to. Example: {"MADE": ["Visit"]}
// Parameter $labels: the nodes that belong to one person. Example: ["Visit", "Place"]

MATCH (user:User WHERE user.name IN $users)-[link]->(near)
WHERE any(label IN labels(near) WHERE label IN $links[type(link)])
WITH link, [node IN [near] WHERE any(label IN labels(node) WHERE label IN $labels)] AS own
WITH link, own + COLLECT {
  UNWIND own AS near
  MATCH (near)-->(far WHERE any(label IN labels(far) WHERE label IN $labels))
  RETURN far
} AS own
WITH collect(link) AS links, collect(own) AS nodes
FOREACH (link IN links | DELETE link)
FOREACH (some IN nodes | FOREACH (node IN some | DETACH DELETE node))
