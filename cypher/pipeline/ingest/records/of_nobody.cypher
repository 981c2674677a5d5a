// Which records of a kind that belongs to nobody did some loads bring?
// Parameter $label: their label. Example: "News"
// Parameter $loads: the loads' ids. Example: ["l3f09a7c41"]
// Returns: elements

MATCH (record:$($label))
WHERE any(load IN record.loads WHERE load IN $loads)
RETURN collect(elementId(record)) AS elements
