// Give and remove the notes of which results were up to date.
// Returns: user, stages

MATCH (user:User WHERE user.was_current IS NOT NULL)
WITH user, user.was_current AS stages
REMOVE user.was_current
RETURN user.name AS user, stages
