// Remove posts' labels, and the words of those whose words have changed.
// Parameter $rows: posts. Example: [{"key": "9a1f", "words": true}]

UNWIND $rows AS row
MATCH (:Post {key: row.key})-[link:ABOUT|MATCHES|USES|ENRICHED_BY|WRITTEN_IN]->()
WHERE row.words OR link:ABOUT|MATCHES
DELETE link
