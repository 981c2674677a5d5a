// Delete items, and the creators that no other item has.
// Parameter $keys: the items' keys. Example: ["31-77"]

UNWIND $keys AS key
CALL (key) {
  MATCH (item:Item {key: key})
  WITH item, [(item)-[:BY]->(creator:Creator) | creator] AS creators
  DETACH DELETE item
  WITH creators
  UNWIND creators AS creator
  WITH creator WHERE NOT (creator)<-[:BY]-()
  DETACH DELETE creator
} IN TRANSACTIONS OF 5000 ROWS
