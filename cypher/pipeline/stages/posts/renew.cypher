// Delete some results of posts, whose new ones are written in the same transaction, and record the digests of those.
// Parameter $rows: each post's key, its digests, and a position in $links. Example: [["9a1f", [5, 0], 0]]
// Parameter $links: sets of relationships to delete, each type with the labels that it leads to. Example: [{"ABOUT": ["Topic"]}]

UNWIND $rows AS row
MATCH (post:Post {key: row[0]})
SET post.written = row[1]
WITH post, $links[row[2]] AS links
MATCH (post)-[old WHERE links[type(old)] IS NOT NULL]->(other)
WHERE any(label IN labels(other) WHERE label IN links[type(old)])
DELETE old
