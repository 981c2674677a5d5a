// Replace users' nearest others.
// Parameter $rows: each user with pairs of name and score. Example: [{"user": "ada", "nearest": [["ben", 0.4]]}]

UNWIND $rows AS row
MATCH (user:User {name: row.user})
WITH user, row, COLLECT {
  MATCH (user)-[old:SIMILAR_TO]->(other) RETURN [other.name, old.score] ORDER BY old.score DESC, other.name
} AS stored
WHERE stored <> row.nearest
CALL (user) {
  MATCH (user)-[old:SIMILAR_TO WHERE old.score IS NOT NULL]->(:User)
  DELETE old
}
UNWIND row.nearest AS pair
MATCH (other:User {name: pair[0]})
CREATE (user)-[:SIMILAR_TO {score: pair[1]}]->(other)
