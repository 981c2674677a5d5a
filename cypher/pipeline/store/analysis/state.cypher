// What do the stages depend on, and what was each user's last analysis worked out from?
// Returns: users, wiki, home

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
OPTIONAL MATCH (wiki:Wiki)
RETURN COLLECT {
         MATCH (user:User WHERE user.name IS NOT NULL)
         RETURN user {.*, fingerprints: [(user)-[:ANALYSED]->(done) | [done.stage, done.settings, done.input_hash]]}
         ORDER BY user.name
       } AS users,
       properties(wiki) AS wiki,
       properties(home) AS home
