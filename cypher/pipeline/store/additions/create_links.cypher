// Create analysts' relationships, and give graphkb's own the properties that analysts added.
// Parameter $rows: relationships between element ids. Example: [{"start": "4:7a1c:12", "type": "CODED_AS", "end": "4:7a1c:13", "properties": {}, "ours": false}]

UNWIND $rows AS row
MATCH (one WHERE elementId(one) = row.start)
MATCH (other WHERE elementId(other) = row.end)
CALL (row, one, other) {
  MATCH (one)-[link WHERE row.ours AND type(link) = row.type]->(other)
  SET link += row.properties
}
WITH row, one, other WHERE NOT row.ours
CREATE (one)-[link:$(row.type)]->(other)
SET link = row.properties
