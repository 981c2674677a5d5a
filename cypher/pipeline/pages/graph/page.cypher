// Give one page of those that may be shown, the most important first.
// Parameter $only: the names of those whose nodes stay, or null for everyone. Example: ["ada"]
// Parameter $readable: the labels that a post needs for its text to be shown. Example: ["Public", "KnownAudience"]
// Parameter $since: the first local day. Example: "2025-03-03"
// Parameter $until: the last local day. Example: "2025-03-09"
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, kind, name, caption, links

WITH node, link, outgoing, weight
WHERE NOT node:Post OR node:PublicOwnPost AND all(label IN $readable WHERE label IN labels(node))
  AND date($since) <= date(node.time + duration({minutes: coalesce(node.utc_offset_min, 0)})) <= date($until)
WITH node, max(weight) AS weight, collect([link, outgoing]) AS links
WHERE CASE
  WHEN $only IS NULL THEN true
  WHEN node:User THEN node.name IN $only
  WHEN node:Post THEN [(author:User)-[:POSTED]->(node) | author.name][0] IN $only
  ELSE true
END
WITH node, links ORDER BY weight DESC, node.time DESC, node.name, node.title
WITH collect([node, links]) AS found
UNWIND found[$skip..$skip + $limit] AS each
WITH size(found) AS total, each[0] AS node, each[1] AS links
WITH total, node, links, [label IN labels(node) WHERE label IN ['User', 'Topic', 'Article', 'Category', 'Place', 'Post']][0] AS label
RETURN total, toLower(label) AS kind,
       CASE label WHEN 'Post' THEN node.key WHEN 'Place' THEN node.id WHEN 'User', 'Topic' THEN node.name ELSE node.title END AS name,
       CASE label WHEN 'Post' THEN node.text WHEN 'Place' THEN node.caption WHEN 'User', 'Topic' THEN node.name ELSE node.title END AS caption,
       links
