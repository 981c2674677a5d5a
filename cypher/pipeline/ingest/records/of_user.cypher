// Which of a user's records of one kind did some loads bring?
// Parameter $user: a user's name. Example: "ada"
// Parameter $link: the relationship to the records. Example: "POSTED"
// Parameter $label: their label. Example: "Post"
// Parameter $loads: the loads' ids, or null for every record. Example: ["l3f09a7c41"]
// Returns: elements

MATCH (:User {name: $user})-[:$($link)]->(record:$($label))
WHERE record.key IS NOT NULL AND ($loads IS NULL OR any(load IN record.loads WHERE load IN $loads))
RETURN collect(elementId(record)) AS elements
