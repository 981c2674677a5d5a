// Which of some users' records of one kind did some loads bring?
// Parameter $owners: each name with the loads' ids, or with null for every record. Example: [["ada", ["l3f09a7c41"]]]
// Parameter $link: the relationship to the records. Example: "POSTED"
// Parameter $label: their label. Example: "Post"
// Returns: user, elements

UNWIND $owners AS owner
MATCH (user:User {name: owner[0]})-[:$($link)]->(record:$($label))
WHERE record.key IS NOT NULL AND (owner[1] IS NULL OR any(load IN record.loads WHERE load IN owner[1]))
RETURN user.name AS user, collect(elementId(record)) AS elements
