// Store fingerprints, and take away the mark that their records are changing.
// Parameter $kind: the kind of record. Example: "posts"
// Parameter $label: the node that holds its fingerprint. Example: "User"
// Parameter $fingerprint: the property that does. Example: "posts_digest"
// Parameter $rows: the properties to set for each user, or for null. Example: [{"user": "ada", "values": {"posts_digest": 5}}]
// Returns: user; a row for each fingerprint that has changed

UNWIND $rows AS row
CALL (row) {
  MATCH (marked:User {name: row.user}) RETURN marked
  UNION ALL
  MATCH (marked:Home WHERE row.user IS NULL) RETURN marked
}
WITH row, marked, [kind IN marked.unsettled WHERE kind <> $kind] AS left,
     [kind IN marked.losing WHERE kind <> $kind] AS losing
SET marked.unsettled = CASE WHEN size(left) > 0 THEN left END, marked.losing = CASE WHEN size(losing) > 0 THEN losing END
WITH row, CASE WHEN row.user IS NULL THEN COLLECT { MATCH (holder:$($label)) RETURN holder }[0] ELSE marked END AS holder
WITH row, holder, coalesce(holder[$fingerprint], '') <> coalesce(row.values[$fingerprint], '') AS changed
SET holder += row.values
WITH row WHERE changed
RETURN row.user AS user
