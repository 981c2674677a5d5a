// The sum of the digests of all records of one kind. There is no row if there are none.
// Parameter $label: their label. Example: "News"
// Returns: user, digest

MATCH (record:$($label))
RETURN null AS user, sum(record.digest % 68719476736) AS digest
