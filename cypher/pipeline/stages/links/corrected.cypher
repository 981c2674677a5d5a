// What are these users called, and what have they said of their words and interests?
// Parameter $users: names. Example: ["ada"]
// Returns: user, names, said; the last as lists of action, words, meaning and whether that is an article, the latest last

MATCH (user:User WHERE user.name IN $users)
RETURN user.name AS user,
       [user.name] + COLLECT {
         MATCH (user)-[:HAS_ACCOUNT]->(account WHERE account.handle IS :: STRING NOT NULL)
         RETURN account.handle ORDER BY account.handle
       } AS names,
       COLLECT {
         MATCH (user)-[:CLARIFIED]->(each:Clarification)
         RETURN [each.action, each.words, each.meaning, EXISTS { (:Article {title: each.meaning}) }] ORDER BY each.number, each.key
       } AS said
