// The label and key of some of graphkb's nodes.
// Parameter $elements: their element ids. Example: ["4:7a1c:12"]
// Parameter $nodes: graphkb's own, by label. Example: {"Word": {"key": "text"}}
// Returns: element, label, key

UNWIND $elements AS element
MATCH (node WHERE elementId(node) = element)
WITH element, node, [label IN labels(node) WHERE $nodes[label] IS NOT NULL AND node[$nodes[label].key] IS NOT NULL][0] AS label
RETURN element, label, node[$nodes[label].key] AS key
