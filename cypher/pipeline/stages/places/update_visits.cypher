// Delete users' visits that no longer hold, and move those whose place has changed. The others are not touched.
// Parameter $users: names. Example: ["ada"]
// Parameter $at: each visit's key, with its place's id. Example: {"77b0": "p1"}

MATCH (user:User WHERE user.name IN $users)-[:MADE]->(visit)-[at:AT]->(old)
WITH visit, at, $at[visit.key] AS id
WHERE id IS NULL OR id <> old.id
DELETE at
WITH visit, id
OPTIONAL MATCH (place:Place {id: id})
FOREACH (_ IN CASE WHEN id IS NULL THEN [1] ELSE [] END | DETACH DELETE visit)
FOREACH (_ IN CASE WHEN id IS NULL THEN [] ELSE [1] END | CREATE (visit)-[:AT]->(place))
