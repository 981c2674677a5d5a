// Move a user's corrections to another, and delete the user, whose loaded records have moved already.
// Parameter $old: the user who goes. Example: "ada l"
// Parameter $new: the user who stays. Example: "ada"
// Parameter $remember: whether later files with the old name go to the new user. Example: true

MATCH (old:User {name: $old}), (new:User {name: $new})
FOREACH (correction IN [(old)-[:CORRECTED]->(each) | each] | CREATE (new)-[:CORRECTED]->(correction))
FOREACH (said IN [(old)-[:CLARIFIED]->(each) | each] | CREATE (new)-[:CLARIFIED]->(said))
DETACH DELETE old
WITH new WHERE $remember
MERGE (former:Account {key: 'former name:' + $old})
SET former.source = 'former name', former.id = $old
FOREACH (earlier IN [()-[link:HAS_ACCOUNT]->(former) | link] | DELETE earlier)
CREATE (new)-[:HAS_ACCOUNT]->(former)
