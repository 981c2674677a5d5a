// Create descriptions that are known to be new.
// Parameter $groups: one group of them. Example: [{"records": [{"key": "7301", "id": "7301", "title": "Sourdough in a minute", "digest": 5}]}]
// Parameter $load: the load that brings them. Example: "l3f09a7c41"
// Returns: elements

UNWIND $groups[0].records AS row
CREATE (each:Description {key: row.key, id: row.id, title: row.title, creator: row.creator, digest: row.digest, loads: [$load]})
RETURN collect(elementId(each)) AS elements
