// Which of these users have posts that count, but that no file may show?
// Parameter $users: names. Example: ["ada"]
// Returns: users

MATCH (user:User WHERE user.name IN $users)
WHERE (user)-[:POSTED]->(:PublicOwnPost&!Quotable)
RETURN collect(user.name) AS users
