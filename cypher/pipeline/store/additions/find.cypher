// The element ids of source nodes, by their keys.
// Parameter $label: their label. Example: "User"
// Parameter $key: the name of their key. Example: "name"
// Parameter $keys: those that are wanted, as keys. Example: {"ada": true}
// Parameter $any: whether to give every such node. Example: false
// Returns: key, element

MATCH (node:$($label) WHERE node[$key] IS :: STRING NOT NULL)
WITH node WHERE $any OR $keys[node[$key]]
RETURN node[$key] AS key, elementId(node) AS element
