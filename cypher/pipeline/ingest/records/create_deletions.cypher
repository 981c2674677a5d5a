// Remember that posts were withdrawn, so that no older export brings them back.
// Parameter $groups: one group of deletions. Example: [{"records": [{"key": "51c2", "digest": 5}]}]
// Parameter $load: the load that brings them. Example: "l3f09a7c41"
// Returns: elements

UNWIND $groups[0].records AS row
CREATE (deletion:Deletion {key: row.key, digest: row.digest, loads: [$load]})
RETURN collect(elementId(deletion)) AS elements
