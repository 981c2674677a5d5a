// Which of these users have no record that a stage works on?
// Parameter $users: names. Example: ["ada"]
// Parameter $subjects: the fingerprints of those records. Example: ["posts_digest"]
// Returns: users

MATCH (user:User WHERE user.name IN $users)
WHERE all(name IN $subjects WHERE user[name] IS NULL)
RETURN collect(user.name) AS users
