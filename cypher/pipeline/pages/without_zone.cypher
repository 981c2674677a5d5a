// Who has nothing that tells their time zone? `posts` says whether some of theirs bring no offset either.
// Parameter $users: names. Example: ["ada"]
// Returns: user, posts, activity

MATCH (user:User WHERE user.name IN $users AND user.timezone IS NULL AND coalesce(user.fixes, 0) = 0)
WHERE NOT EXISTS { (user)-[:CHECKED_IN]->(each WHERE each.utc_offset_min IS NOT NULL OR each.location IS NOT NULL) }
RETURN user.name AS user,
       any(known IN COLLECT {
         MATCH (user)-[:POSTED]->(post:Public) WITH post LIMIT 100
         RETURN coalesce([(post)-[at:POSTED_AT]->() | at.local][0], post.utc_offset_min IS NOT NULL)
       } WHERE NOT known) AS posts,
       user.activity_digest IS NOT NULL AS activity
ORDER BY user
