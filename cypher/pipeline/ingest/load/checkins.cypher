// Store check-ins. One that is known gains the position, end or category that it lacked.
// Parameter $users: check-ins by user. Example: [{"name": "ada", "rows": [{"key": "77b0", "time": 0, "venue": "Café", "digest": 5}]}]
// Returns: added, updated

UNWIND $users AS group
MERGE (user:User {name: group.name})
WITH user, group.rows AS rows
UNWIND rows AS row
CALL (user, row) {
  MERGE (checkin:CheckIn {key: row.key})
  WITH checkin, checkin.start IS NULL AS new, size(keys(checkin)) AS before
  SET checkin.start = datetime({epochMillis: row.time}),
      checkin.venue = row.venue,
      checkin.end = coalesce(checkin.end, CASE WHEN row.end IS NOT NULL THEN datetime({epochMillis: row.end}) END),
      checkin.location = coalesce(checkin.location, point({latitude: row.lat, longitude: row.lon})),
      checkin.category = coalesce(checkin.category, row.category),
      checkin.utc_offset_min = coalesce(checkin.utc_offset_min, row.utc_offset_min)
  FOREACH (_ IN CASE WHEN new THEN [1] ELSE [] END | CREATE (user)-[:CHECKED_IN]->(checkin))
  RETURN new, size(keys(checkin)) - before AS gained
}
WITH user, sum(toInteger(new)) AS added, sum(toInteger(gained > 0 AND NOT new)) AS updated,
     sum(row.digest * gained) AS change
SET user.checkins_digest = (coalesce(user.checkins_digest, 0) + change) % 1099511627776
RETURN sum(added) AS added, sum(updated) AS updated
