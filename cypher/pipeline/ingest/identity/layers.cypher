// How many users have posts, locations, and both?
// Returns: writing, moving, both

MATCH (user:User)
WITH user.posts_digest IS NOT NULL AS writes, coalesce(user.fixes_digest, user.checkins_digest) IS NOT NULL AS moves
RETURN sum(toInteger(writes)) AS writing, sum(toInteger(moves)) AS moving, sum(toInteger(writes AND moves)) AS both
