// Delete records. A post that one of them enriched gets a digest that fits no words, so that they are written again.
// Parameter $elements: their element ids. Example: ["4:7a1c:12"]

UNWIND $elements AS element
MATCH (record WHERE elementId(record) = element)
FOREACH (written IN [(record)<-[:ENRICHED_BY]-(:Post)-[written:WRITTEN_IN]->() | written] | SET written.words = -1)
DETACH DELETE record
