// In which hours of the week do some users post?
// Parameter $users: names. Example: ["ada"]
// Returns: weekday, hour, local, posts; Monday is 0

MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post:PublicOwnPost)-[at:POSTED_AT]->(hour)
// The local hour says how far the clock is from UTC, taken as from 10 hours behind to 13 ahead.
WITH at, hour, post.time + duration({hours: (hour.hour - post.time.hour + 34) % 24 - 10}) AS local
RETURN local.dayOfWeek - 1 AS weekday, hour.hour AS hour, at.local AS local, count(*) AS posts
