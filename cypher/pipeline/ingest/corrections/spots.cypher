// What users' corrections are tied to. A spot is a key, a latitude and a longitude. Times are in milliseconds.
// Parameter $users: names. Example: ["ada"]
// Returns: user, spots, timed

MATCH (user:User WHERE user.name IN $users)-[:CORRECTED]->(each)
WITH user, each, coalesce(each.start, each.was_start) IS NOT NULL AS is_timed ORDER BY each.number
WITH user,
     collect([spot IN [each.location, each.other] WHERE spot IS NOT NULL AND NOT is_timed | [each.key, spot.latitude, spot.longitude]]) AS spots,
     collect([span IN [[each.start, each.end], [each.was_start, each.was_end]] WHERE span[0] IS NOT NULL | {
       key: each.key, start: span[0].epochMillis, end: span[1].epochMillis, offset_min: each.utc_offset_min,
       lat: each.location.latitude, lon: each.location.longitude
     }]) AS timed
RETURN user.name AS user, reduce(all = [], some IN spots | all + some) AS spots, reduce(all = [], some IN timed | all + some) AS timed
