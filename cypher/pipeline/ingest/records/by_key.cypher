// Which records have these keys?
// Parameter $label: their label. Example: "Post"
// Parameter $keys: keys. Example: ["9a1f"]
// Returns: element

MATCH (record:$($label) WHERE record.key IN $keys)
RETURN elementId(record) AS element
