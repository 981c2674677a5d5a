// Whose are the accounts whose ids start like these?
// Parameter $accounts: each with its source and id. Example: [{"source": "x", "id": "handle ada"}]
// Returns: source, id, user

UNWIND $accounts AS like
MATCH (user:User)-[:HAS_ACCOUNT]->(account:Account WHERE account.key STARTS WITH coalesce(like.source, '') + ':' + like.id)
RETURN DISTINCT account.source AS source, account.id AS id, user.name AS user
