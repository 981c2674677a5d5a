// Give records to another user.
// Parameter $link: the relationship from their owner. Example: "POSTED"
// Parameter $elements: their element ids. Example: ["4:7a1c:12"]
// Parameter $user: the new owner. Example: "ada"

MATCH (user:User {name: $user})
UNWIND $elements AS element
MATCH (:User)-[old:$($link)]->(record WHERE elementId(record) = element)
CREATE (user)-[new:$($link)]->(record)
SET new = properties(old)
DELETE old
