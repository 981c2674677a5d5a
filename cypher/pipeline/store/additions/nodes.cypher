// Which nodes are not graphkb's, and which of its own have further labels or properties?
// Parameter $nodes: graphkb's own, by label. Example: {"Word": {"key": "text", "labels": ["Word"], "properties": {"text": ""}}}
// Returns: element, label, labels, properties; `label` is graphkb's or null, and the last two hold what was added

MATCH (node)
WITH node, [label IN labels(node) WHERE
  $nodes[label] IS NOT NULL AND node[$nodes[label].key] IS NOT NULL
  AND ($nodes[label].derived OR node[$nodes[label].key] IS :: STRING)
  AND ($nodes[label].owner IS NULL OR EXISTS { (:User)-[link WHERE type(link) = $nodes[label].owner]->(node) })
][0] AS label
// What an interrupted merge of places left is nobody's addition.
WHERE NOT (node:Footprint AND node.xyz IS NOT NULL)
WITH node, label, coalesce($nodes[label], {labels: [], properties: {}}) AS own
WITH node, label, [each IN labels(node) WHERE NOT each IN own.labels] AS labels,
     [key IN keys(node) WHERE NOT coalesce(valueType(node[key]) STARTS WITH own.properties[key], false)] AS keys
WHERE label IS NULL OR size(labels) + size(keys) > 0
RETURN elementId(node) AS element, label, labels, [key IN keys | [key, node[key]]] AS properties
