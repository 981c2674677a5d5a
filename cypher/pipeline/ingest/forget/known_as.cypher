// Which former names do these users have, and which ids and handles on each network? With no account, a name is a handle.
// Parameter $users: names. Example: ["ada"]
// Returns: names, accounts

WITH COLLECT { MATCH (user:User WHERE user.name IN $users)-[:HAS_ACCOUNT]->(account:Account) RETURN account } AS accounts
RETURN [each IN accounts WHERE each.source = 'former name' AND NOT EXISTS { (:User {name: each.id}) } | each.id] AS names,
       COLLECT {
         UNWIND [each IN accounts WHERE coalesce(each.source, '') <> 'former name'] AS account
         UNWIND [each IN [account.id, account.handle] WHERE each IS :: STRING NOT NULL] AS name
         RETURN [account.source, name] AS pair
         UNION
         MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post WHERE post.account IS NULL)
         RETURN DISTINCT [post.source, user.name] AS pair
       } AS accounts
