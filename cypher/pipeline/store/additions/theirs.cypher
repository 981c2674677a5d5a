// Which of graphkb's nodes belong to these users alone?
// Parameter $users: names. Example: ["ada"]
// Parameter $labels: the nodes that belong to one person. Example: ["Post", "Visit", "Place"]
// Parameter $links: graphkb's own relationships, by type. Example: {"AT": {"ends": ["Place"]}}
// Returns: element

MATCH (user:User WHERE user.name IN $users)
MATCH (user) (()-[link WHERE $links[type(link)] IS NOT NULL]->(step)
  WHERE any(label IN labels(step) WHERE label IN $labels AND label IN $links[type(link)].ends)){0,2} (own)
RETURN elementId(own) AS element
UNION
MATCH (user:User WHERE user.name IN $users)-[:LOADED]->(load:Load)
WHERE NOT EXISTS { (other:User WHERE NOT other.name IN $users)-[:LOADED]->(load) }
RETURN elementId(load) AS element
