// Mark stages as out of date, before their results or what they were worked out from are changed.
// Parameter $users: names, or null for everyone. Example: ["ada"]
// Parameter $stages: the stages. Example: ["topics"]

CALL () {
  UNWIND $users AS name
  MATCH (user:User {name: name}) RETURN user
  UNION ALL
  MATCH (user:User WHERE $users IS NULL) RETURN user
}
MATCH (user)-[:ANALYSED]->(analysis:Analysis WHERE analysis.stage IN $stages)
SET analysis.input_hash = ''
