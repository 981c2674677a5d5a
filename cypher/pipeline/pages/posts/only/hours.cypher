// Keep those of some hours of the week.
// Parameter $hours: local hours. Example: [19, 20]
// Parameter $weekday: from 1 for Monday, or null for all. Example: 1

WITH post, score, coalesce([(post)-[at:POSTED_AT]->() | at.time][0],
     localdatetime(post.time) + duration({minutes: coalesce(post.utc_offset_min, 0)})) AS local
WHERE local.hour IN $hours AND local.dayOfWeek = coalesce($weekday, local.dayOfWeek)
WITH post, score
