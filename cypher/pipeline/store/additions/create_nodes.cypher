// Create analysts' nodes.
// Parameter $rows: nodes. Example: [{"labels": ["Code"], "properties": {"name": "music"}}]
// Returns: element; in the order of the rows

UNWIND $rows AS row
CREATE (node:$(row.labels))
SET node = row.properties
RETURN elementId(node) AS element
