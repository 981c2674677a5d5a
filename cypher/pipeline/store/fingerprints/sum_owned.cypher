// The sum of the digests of each user's records of one kind. A user who has none has no row.
// Each counts with its last 36 bits, so that the sum cannot overflow.
// Parameter $users: names. Example: ["ada"]
// Parameter $link: the relationship to the records. Example: "POSTED"
// Parameter $label: their label. Example: "Post"
// Returns: user, digest

MATCH (user:User WHERE user.name IN $users)-[:$($link)]->(record:$($label))
RETURN user.name AS user, sum(record.digest % 68719476736) AS digest
