// Store accounts, each with its user.
// Parameter $rows: accounts. Example: [{"account": "x:12", "source": "x", "account_id": "12", "handle": "ada", "user": "ada"}]

UNWIND $rows AS row
MERGE (user:User {name: row.user})
MERGE (account:Account {key: row.account})
  ON CREATE SET account.source = row.source, account.id = row.account_id
SET account.handle = coalesce(row.handle, account.handle)
MERGE (user)-[:HAS_ACCOUNT]->(account)
