// Which records of a kind that belongs to nobody did some loads bring?
// Parameter $owners: null, for nobody, with the loads' ids. Example: [[null, ["l3f09a7c41"]]]
// Parameter $label: their label. Example: "News"
// Returns: user, elements

UNWIND $owners AS owner
MATCH (record:$($label))
WHERE any(load IN record.loads WHERE load IN owner[1])
RETURN owner[0] AS user, collect(elementId(record)) AS elements
