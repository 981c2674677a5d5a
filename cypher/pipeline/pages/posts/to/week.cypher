// Count them by hour of the week. `local` is false where only UTC is known.
// Returns: weekday, hour, local, posts

OPTIONAL MATCH (post)-[at:POSTED_AT]->()
WITH coalesce(at.time, localdatetime(post.time) + duration({minutes: coalesce(post.utc_offset_min, 0)})) AS time,
     coalesce(at.local, post.utc_offset_min IS NOT NULL) AS local
RETURN time.dayOfWeek AS weekday, time.hour AS hour, local, count(*) AS posts
