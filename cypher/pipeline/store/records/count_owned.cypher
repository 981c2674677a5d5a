// How many of some users' records of one kind did each load bring?
// Parameter $users: names. Example: ["ada"]
// Parameter $link: the relationship to the records. Example: "POSTED"
// Parameter $label: their label. Example: "Post"
// Returns: load, records

MATCH (user:User WHERE user.name IN $users)-[:$($link)]->(record:$($label))
UNWIND record.loads AS load
RETURN load, count(*) AS records
