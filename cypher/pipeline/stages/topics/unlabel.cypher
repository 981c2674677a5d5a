// Remove posts' labels, and the words of those whose words have changed.
// Parameter $rows: each post's key, and whether its words go too. Example: [["9a1f", true]]

UNWIND $rows AS row
MATCH (:Post {key: row[0]})-[link:ABOUT|MATCHES|USES|ENRICHED_BY|WRITTEN_IN]->(:Topic|Article|Category|Word|News|Language)
WHERE row[1] OR link:ABOUT|MATCHES
DELETE link
