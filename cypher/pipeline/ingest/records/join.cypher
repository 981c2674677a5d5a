// Which of a load's records are stored? Those that it says the same of gain the load; the others need a closer look.
// Parameter $label: their label. Example: "Post"
// Parameter $records: pairs of key and digest. Example: [["9a1f", 5]]
// Parameter $load: the load's id. Example: "l3f09a7c41"
// Returns: keys, different; the second holds element ids

UNWIND $records AS pair
MATCH (record:$($label) {key: pair[0]})
WITH pair, record, coalesce(record.digest = pair[1], false) AND record.versions IS NULL AS same
FOREACH (_ IN CASE WHEN same AND NOT $load IN coalesce(record.loads, []) THEN [1] ELSE [] END |
  SET record.loads = coalesce(record.loads, []) + $load)
RETURN collect(pair[0]) AS keys, collect(CASE WHEN NOT same THEN elementId(record) END) AS different
