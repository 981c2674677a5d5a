// Some users' check-ins of some days, the latest first.
// Parameter $users: names. Example: ["ada"]
// Parameter $since: the first local day. Example: "2025-03-03"
// Parameter $until: the last local day. Example: "2025-03-09"
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, user, local, known, venue, category

MATCH (user:User WHERE user.name IN $users)-[:CHECKED_IN]->(checkin)
WITH user, checkin, localdatetime(checkin.start) + duration({minutes: coalesce(checkin.utc_offset_min, 0)}) AS local
WHERE date($since) <= date(local) <= date($until)
WITH user, checkin, local ORDER BY checkin.start DESC, checkin.key
WITH collect(checkin {.venue, .category, .utc_offset_min, user: user.name, local: local}) AS found
UNWIND found[$skip..$skip + $limit] AS each
RETURN size(found) AS total, each.user AS user, each.local AS local, each.utc_offset_min IS NOT NULL AS known,
       each.venue AS venue, each.category AS category
