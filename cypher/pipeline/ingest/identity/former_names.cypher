// Which names have been renamed or merged away, and whose are their records now?
// Returns: names, as pairs of former and present name

RETURN COLLECT { MATCH (user:User)-[:HAS_ACCOUNT]->(account {source: 'former name'}) RETURN [account.id, user.name] } AS names
