// The visits that users have added, deleted or retimed, in order. Times are in milliseconds.
// Parameter $users: names. Example: ["ada"]
// Returns: user, corrections

MATCH (user:User WHERE user.name IN $users)-[:CORRECTED]->(each WHERE each.action IN ['add', 'delete', 'retime'])
WITH user, each ORDER BY each.number
RETURN user.name AS user, collect(each {
  .action, .venue_key, .utc_offset_min, lat: each.location.latitude, lon: each.location.longitude,
  start: each.start.epochMillis, end: each.end.epochMillis,
  was_start: each.was_start.epochMillis, was_end: each.was_end.epochMillis
}) AS corrections
