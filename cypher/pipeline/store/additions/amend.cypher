// Give source nodes the labels and properties that analysts added.
// Parameter $rows: each node's element id and additions. Example: [{"node": "4:7a1c:12", "labels": [], "properties": {"arm": "control"}}]

UNWIND $rows AS row
MATCH (node WHERE elementId(node) = row.node)
SET node += row.properties, node:$(row.labels)
