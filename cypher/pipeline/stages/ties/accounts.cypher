// Each person's accounts and former names, and the networks on which they have posts without an account.
// Parameter $changed: those whose posts are looked at for that; for the others it is on record. Example: ["ada"]
// Returns: user, posts, accounts, former, no_account

MATCH (user:User WHERE user.name IS NOT NULL)
WITH user, [(user)-[:HAS_ACCOUNT]->(account:Account WHERE account.id IS NOT NULL) | account {.source, .id, .handle, .versions}] AS all
RETURN user.name AS user, COUNT { (user)-[:POSTED]->() } AS posts,
       [each IN all WHERE coalesce(each.source, '') <> 'former name'] AS accounts,
       [each IN all WHERE each.source = 'former name' | each.id] AS former,
       COLLECT {
         MATCH (user WHERE user.name IN $changed)-[:POSTED]->(post WHERE post.account IS NULL)
         RETURN coalesce(post.source, '') AS source
         UNION
         MATCH (user WHERE NOT user.name IN $changed)-[:ANALYSED]->(analysis {stage: 'ties'})
         UNWIND analysis.no_account AS source RETURN source
       } AS no_account
