// Which names have been renamed or merged away, whose were they, and has someone else taken each since?
// Returns: name, user, taken

MATCH (user:User)-[:HAS_ACCOUNT]->(account:Account {source: 'former name'})
RETURN account.id AS name, user.name AS user, EXISTS { (:User {name: account.id}) } AS taken
