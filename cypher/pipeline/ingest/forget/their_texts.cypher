// What have these users written, and under which other names?
// Parameter $users: names. Example: ["ada"]
// Returns: texts, names

RETURN COLLECT { MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post) RETURN DISTINCT toString(post.text) } AS texts,
       COLLECT {
         MATCH (user:User WHERE user.name IN $users)-[:HAS_ACCOUNT]->(account)
         WITH CASE account.source WHEN 'former name' THEN account.id ELSE account.handle END AS name
         WHERE name IS NOT NULL AND NOT EXISTS { (:User {name: name}) }
         RETURN name
       } AS names
