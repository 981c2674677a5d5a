// Which of these deletions are remembered, and are there any at all?
// Parameter $keys: their keys. Example: ["51c2"]
// Returns: keys, any

RETURN COLLECT { MATCH (deletion:Deletion WHERE deletion.key IN $keys) RETURN deletion.key } AS keys,
       EXISTS { (:Deletion) } AS any
