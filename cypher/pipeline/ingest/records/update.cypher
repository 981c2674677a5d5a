// Change properties of records. A null removes one.
// Parameter $rows: pairs of element id and properties. Example: [["4:7a1c:12", {"text": "Hello", "digest": 6}]]

UNWIND $rows AS row
MATCH (record WHERE elementId(record) = row[0])
SET record += row[1]
