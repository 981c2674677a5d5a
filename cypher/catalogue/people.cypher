// Who is here, and with how much data?
// Returns: user, posts, fixes, checkins, visits

MATCH (user:User)
RETURN user.name AS user,
       COUNT { (user)-[:POSTED]->() } AS posts,
       coalesce(user.fixes, 0) AS fixes,
       COUNT { (user)-[:CHECKED_IN]->() } AS checkins,
       COUNT { (user)-[:MADE]->() } AS visits
ORDER BY user
