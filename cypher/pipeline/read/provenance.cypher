// Users' accounts, and the settings that each stage ran with.
// Parameter $users: names. Example: ["ada"]
// Returns: user, posts, accounts, analyses

MATCH (user:User WHERE user.name IN $users)
RETURN user.name AS user,
       COUNT { (user)-[:POSTED]->(:Public) } AS posts,
       [(user)-[:HAS_ACCOUNT]->(account WHERE coalesce(account.source, '') <> 'former name') | account {.key, .source, .handle}] AS accounts,
       [(user)-[:ANALYSED]->(analysis) | analysis {.stage, .settings}] AS analyses
