// What do the stages depend on, and what was each user's last analysis worked out from?
// Parameter $users: names, or null for everyone. Example: ["ada"]
// Returns: users, wiki, home

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
OPTIONAL MATCH (wiki:Wiki)
RETURN COLLECT {
         CALL () {
           UNWIND $users AS name
           MATCH (user:User {name: name}) RETURN user
           UNION ALL
           MATCH (user:User WHERE $users IS NULL AND user.name IS NOT NULL) RETURN user
         }
         RETURN user {.*, analysed: [(user)-[:ANALYSED]->(done) | [done.stage, done.input_hash, coalesce(done.output_hash, '')]]}
         ORDER BY user.name
       } AS users,
       properties(wiki) AS wiki,
       properties(home) AS home
