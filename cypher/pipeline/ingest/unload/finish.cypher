// Untie loads from people, and delete the loads and the people that are left with nothing.
// Parameter $loads: each id with the names that it is taken back for. Example: [["l3f09a7c41", ["ada"]]]
// Parameter $empty: the users who have nothing left. Example: ["ada"]

CALL () {
  UNWIND $loads AS pair
  MATCH (load:Load {id: pair[0]})
  FOREACH (link IN [(user:User)-[link:LOADED]->(load) WHERE user.name IN pair[1] | link] | DELETE link)
  WITH load WHERE NOT (load)<-[:LOADED]-()
  DETACH DELETE load
}
MATCH (user:User WHERE user.name IN $empty)
FOREACH (own IN [(user)-[:HAS_ACCOUNT|ANALYSED]->(own) | own] | DETACH DELETE own)
DETACH DELETE user
