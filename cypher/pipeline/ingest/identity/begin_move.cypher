// Start moving one user's data to another. For a mere rename, the visits move too, so that the places stay as they are.
// Parameter $old: the user who goes. Example: "me"
// Parameter $new: the user who stays, or is created. Example: "ada"
// Parameter $keep_places: whether the visits move too. Example: true

MATCH (old:User {name: $old})
MERGE (new:User {name: $new})
SET old.moving_to = $new, new.timezone = coalesce(new.timezone, old.timezone)
FOREACH (load IN [(old)-[:LOADED]->(load) | load] | MERGE (new)-[:LOADED]->(load))
WITH old, new
CALL (old, new) {
  MATCH (former:Account {key: 'former name:' + $new})<-[:HAS_ACCOUNT]-(owner WHERE owner IN [old, new])
  DETACH DELETE former
}
MATCH (old)-[made:MADE WHERE $keep_places]->(visit:Visit)
CREATE (new)-[:MADE]->(visit)
DELETE made
