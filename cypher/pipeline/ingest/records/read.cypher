// Some records, with times as milliseconds since 1970 and positions as latitude and longitude.
// Parameter $elements: their element ids. Example: ["4:7a1c:12"]
// Parameter $link: the relationship from their owner, or null. Example: "POSTED"
// Parameter $columns: the properties to give. Example: ["time", "text"]
// Returns: element, user, key, digest, loads, versions, revised, content

UNWIND $elements AS element
MATCH (record WHERE elementId(record) = element)
RETURN element, [(user:User)-[link]->(record) WHERE type(link) = $link | user.name][0] AS user, record.key AS key,
       record.digest AS digest, coalesce(record.loads, []) AS loads, coalesce(record.versions, '{}') AS versions,
       coalesce(record.revised, false) AS revised,
       [value IN [name IN $columns | record[name]] | CASE
         WHEN value IS :: ZONED DATETIME NOT NULL THEN value.epochMillis
         WHEN value IS :: POINT NOT NULL THEN [value.y, value.x]
         ELSE value
       END] AS content
