// Give and remove the notes of whose places were up to date.
// Returns: user

MATCH (user:User WHERE user.was_current IS NOT NULL)
REMOVE user.was_current
RETURN user.name AS user
