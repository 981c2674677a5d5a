// Delete the derived relationships that lead from some records.
// Parameter $elements: their element ids. Example: ["4:7a1c:12"]
// Parameter $links: the derived relationships, by type. Example: {"ABOUT": {"ends": ["Topic"]}}

UNWIND $elements AS element
MATCH (record WHERE elementId(record) = element)
FOREACH (post IN [each IN [record] WHERE each:Post] | REMOVE post.written)
WITH record
MATCH (record)-[link]->(other)
WHERE any(label IN labels(other) WHERE label IN $links[type(link)].ends)
DELETE link
