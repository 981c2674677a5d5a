// Read out the accounts, in the notation of the bulk importer.
// Returns: key, user, source, id, handle

MATCH (user:User)-[:HAS_ACCOUNT]->(account:Account)
RETURN account.key AS key,
       user.name AS user,
       account.source AS source,
       account.id AS id,
       account.handle AS handle
