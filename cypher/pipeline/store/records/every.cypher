// Every record of one kind, with times as milliseconds since 1970 and positions as latitude and longitude.
// Parameter $label: their label. Example: "Post"
// Parameter $columns: the properties to give. Example: ["time", "text"]
// Returns: element, key, digest, content

MATCH (record:$($label) WHERE record.key IS NOT NULL)
RETURN elementId(record) AS element, record.key AS key, record.digest AS digest,
       [value IN [name IN $columns | record[name]] | CASE
         WHEN value IS :: ZONED DATETIME NOT NULL THEN value.epochMillis
         WHEN value IS :: POINT NOT NULL THEN [value.y, value.x]
         ELSE value
       END] AS content
