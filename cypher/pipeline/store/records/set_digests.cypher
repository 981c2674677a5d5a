// Correct the digests of records. One that an analyst has revised keeps nothing of what its loads said.
// Parameter $rows: lists that start with an element id and its digest. Example: [["4:7a1c:12", 5]]
// Parameter $revised: whether an analyst changed them. Example: true

UNWIND $rows AS row
MATCH (record WHERE elementId(record) = row[0])
SET record.digest = row[1]
WITH record WHERE $revised
SET record.revised = true, record.versions = null
