// The sum of the digests of all records of one kind. There is no row if there are none.
// Each counts with its last 36 bits, so that the sum cannot overflow.
// Parameter $label: their label. Example: "News"
// Returns: user, digest

MATCH (record:$($label))
RETURN null AS user, sum(record.digest % 68719476736) AS digest
