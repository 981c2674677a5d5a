// The element id of every record of one kind.
// Parameter $label: their label. Example: "Post"
// Returns: element

MATCH (record:$($label))
RETURN elementId(record) AS element
