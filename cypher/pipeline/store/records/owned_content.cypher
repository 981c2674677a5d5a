// What do some users' records of one kind say?
// Parameter $users: names. Example: ["ada"]
// Parameter $link: the relationship to the records. Example: "CORRECTED"
// Parameter $label: their label. Example: "Correction"
// Parameter $columns: the properties to give. Example: ["action", "name"]
// Returns: user, content

MATCH (user:User WHERE user.name IN $users)-[:$($link)]->(record:$($label))
RETURN user.name AS user, [name IN $columns | toStringOrNull(record[name])] AS content
