// Delete users on a server that cannot be rebuilt, with the words and entities that only they used. The users go last,
// so that an interrupted deletion can be run again.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users)-[:MADE]->()-[:AT]->(place)
WITH DISTINCT place
CALL (place) { DETACH DELETE place } IN TRANSACTIONS OF 100 ROWS
WITH count(*) AS done
MATCH (user:User WHERE user.name IN $users)-[:POSTED|CHECKED_IN|CORRECTED|HAS_ACCOUNT|MADE|HAS_THEME|ANALYSED]->(own)
CALL (own) { DETACH DELETE own } IN TRANSACTIONS OF 2000 ROWS
WITH count(*) AS done
MATCH (unused:Word|Entity|Language|Footprint WHERE unused:Footprint OR NOT (unused)--())
CALL (unused) { DETACH DELETE unused } IN TRANSACTIONS OF 10000 ROWS
WITH count(*) AS done
MATCH (user:User WHERE user.name IN $users)
DETACH DELETE user
