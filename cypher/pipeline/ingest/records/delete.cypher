// Delete records. The results of a post that one of them enriched are written again.
// Parameter $elements: their element ids. Example: ["4:7a1c:12"]

UNWIND $elements AS element
MATCH (record WHERE elementId(record) = element)
FOREACH (post IN [(record)<-[:ENRICHED_BY]-(post:Post) | post] | REMOVE post.written)
DETACH DELETE record
