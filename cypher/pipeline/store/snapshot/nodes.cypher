// Read out the records of one kind, in the notation of the bulk importer. A value of another type than the declared one
// is an analyst's, and is kept with their other additions.
// Parameter $label: their label. Example: "Post"
// Parameter $link: the relationship from their owner, or null. Example: "POSTED"
// Parameter $columns: each property with how its type starts; the key first. Example: [["key", "STRING"]]
// Returns: user, content

MATCH (record:$($label) WHERE record[$columns[0][0]] IS :: STRING NOT NULL)
WITH record, CASE WHEN $link IS NOT NULL THEN [(user:User)-[link]->(record) WHERE type(link) = $link | user.name][0] END AS user
WHERE $link IS NULL OR user IS NOT NULL
RETURN user, [column IN $columns | CASE
  WHEN NOT valueType(record[column[0]]) STARTS WITH column[1] THEN null
  WHEN column[1] = 'ZONED DATETIME' THEN toString(record[column[0]])
  WHEN column[1] = 'POINT' THEN '{latitude:' + record[column[0]].y + ',longitude:' + record[column[0]].x + '}'
  WHEN column[1] = 'LIST<STRING' THEN substring(reduce(all = '', each IN record[column[0]] | all + ';' + each), 1)
  ELSE record[column[0]]
END] AS content
