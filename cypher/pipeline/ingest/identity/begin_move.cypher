// Start moving one user's data to another. The old user's analyses go; for a mere rename, the places keep their ids.
// Parameter $old: the user who goes. Example: "me"
// Parameter $new: the user who stays, or is created. Example: "ada"
// Parameter $keep_places: whether the visits move too. Example: true

MATCH (old:User {name: $old})
MERGE (new:User {name: $new})
SET new.timezone = coalesce(new.timezone, old.timezone)
WITH old, new
CALL (old) {
  MATCH (old)-[:ANALYSED|HAS_THEME]->(derived)
  DETACH DELETE derived
}
CALL () {
  MATCH (former:Account {key: 'former name:' + $new})
  DETACH DELETE former
}
MATCH (old)-[made:MADE]->(visit)-[:AT]->(place)
DELETE made
FOREACH (_ IN CASE WHEN $keep_places THEN [1] ELSE [] END | CREATE (new)-[:MADE]->(visit))
FOREACH (_ IN CASE WHEN $keep_places THEN [] ELSE [1] END | DETACH DELETE visit, place)
