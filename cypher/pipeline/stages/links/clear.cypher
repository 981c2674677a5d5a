// Remove every link to an article, every phrase, and the interests that rest on them. The records of analysis go first, so that an
// interruption leaves nothing that passes for current.

MATCH (analysis:Analysis WHERE analysis.stage IN ['links', 'profiles'])
CALL (analysis) { DETACH DELETE analysis } IN TRANSACTIONS
WITH count(*) AS done
MATCH (:User)-[interest:INTERESTED_IN|ACTIVATES WHERE interest.weight IS NOT NULL]->(subject)
WHERE subject:Article OR (interest:ACTIVATES AND subject:Category)
CALL (interest) { DELETE interest } IN TRANSACTIONS OF 50000 ROWS
WITH count(*) AS done
MATCH (:Post)-[link:REFERS_TO WHERE link.start IS NOT NULL]->(:Article)
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
WITH count(*) AS done
MATCH (:User)-[:HAS_PHRASE]->(phrase:Phrase)
CALL (phrase) { DETACH DELETE phrase } IN TRANSACTIONS OF 2000 ROWS
