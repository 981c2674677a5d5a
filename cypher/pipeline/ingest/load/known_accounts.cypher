// Whose are these accounts, and does a user already have the name that each would bring?
// Parameter $rows: accounts. Example: [{"account": "x:12", "handle": "ada"}]
// Returns: account, user, name_taken

UNWIND $rows AS row
OPTIONAL MATCH (user:User)-[:HAS_ACCOUNT]->(:Account {key: row.account})
RETURN row.account AS account,
       user.name AS user,
       EXISTS { (:User {name: coalesce(row.handle, row.account)}) } AS name_taken
