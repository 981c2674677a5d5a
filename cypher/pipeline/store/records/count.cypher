// How many records of one kind did each load bring?
// Parameter $label: their label. Example: "News"
// Returns: load, records

MATCH (record:$($label))
UNWIND record.loads AS load
RETURN load, count(*) AS records
