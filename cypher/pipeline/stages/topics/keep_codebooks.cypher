// Remove the topics of every codebook but these, with their labels. The records of analysis go first, so that an
// interruption leaves nothing that passes for current.
// Parameter $keys: the keys of the stored codebooks. Example: ["5e1b"]

CALL () {
  MATCH (analysis:Analysis WHERE analysis.stage IN ['codebooks', 'items'])
  DETACH DELETE analysis
} IN TRANSACTIONS
WITH count(*) AS done
MATCH (topic:Topic WHERE topic.codebook IS NOT NULL AND NOT topic.key IN $keys)<-[link:CODED]-()
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
WITH count(*) AS done
MATCH (topic:Topic WHERE topic.codebook IS NOT NULL AND NOT topic.key IN $keys AND NOT topic.active)<-[link:NEAREST_TOPIC]-()
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
WITH count(*) AS done
MATCH (topic:Topic WHERE topic.codebook IS NOT NULL AND NOT topic.key IN $keys)
REMOVE topic.codebook
WITH topic WHERE NOT topic.active
DETACH DELETE topic
