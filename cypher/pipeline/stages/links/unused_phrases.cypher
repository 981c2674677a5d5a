// Delete those of some users' phrases that no post has any more.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users)-[:HAS_PHRASE]->(phrase:Phrase WHERE NOT (phrase)<-[:SAYS]-())
DETACH DELETE phrase
