// Mark a stage as missing for a user, before its results are changed over several transactions.
// Parameter $user: a user's name. Example: "ada"
// Parameter $stage: the stage. Example: "topics"

MATCH (:User {name: $user})-[:ANALYSED]->(analysis:Analysis {stage: $stage})
DETACH DELETE analysis
