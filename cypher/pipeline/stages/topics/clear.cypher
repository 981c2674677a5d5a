// Remove every label and interest, and every topic set but one and the codebooks. The records of analysis go first, so
// that an interruption leaves nothing that passes for current.
// Parameter $keep: the key of the set to keep; or null, for the codebooks' topics to go too. Example: "5e1b"

CALL () {
  CALL () {
    MATCH (topic:Topic WHERE topic.key IS NOT NULL)
    SET topic.active = false, topic.codebook = CASE WHEN topic.key <> $keep THEN topic.codebook END
    SET topic.wiki = CASE WHEN topic.key = $keep OR topic.codebook IS NOT NULL THEN topic.wiki END
  }
  MATCH (analysis:Analysis WHERE analysis.stage IN ['topics', 'profiles', 'items'] OR analysis.stage = 'codebooks' AND $keep IS NULL)
  DETACH DELETE analysis
} IN TRANSACTIONS
WITH count(*) AS done
MATCH (user:User)
// A person's interests go together, so that a reader never sees some of them.
CALL (user) {
  MATCH (user)-[interest:INTERESTED_IN|ACTIVATES WHERE interest.weight IS NOT NULL]->(:Topic|Category|Article|Phrase)
  DELETE interest
} IN TRANSACTIONS OF 200 ROWS
WITH count(*) AS done
MATCH (:Post|Item)-[link:ABOUT|MATCHES]->(:Topic|Article|Category)
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
WITH count(*) AS done
MATCH (topic:Topic WHERE topic.key IS NOT NULL AND topic.codebook IS NULL)<-[link:NEAREST_TOPIC|CODED]-()
WHERE link:CODED OR topic.key <> coalesce($keep, '')
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
WITH count(*) AS done
MATCH (topic:Topic WHERE topic.key <> coalesce($keep, '') AND topic.codebook IS NULL)
DETACH DELETE topic
