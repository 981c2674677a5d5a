// Which loads are the only one that brought some record of a kind?
// Parameter $label: its label. Example: "Post"
// Returns: loads

MATCH (record:$($label) WHERE size(record.loads) = 1)
RETURN collect(DISTINCT record.loads[0]) AS loads
