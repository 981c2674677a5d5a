// Create check-ins that are known to be new.
// Parameter $groups: check-ins by user. Example: [{"user": "ada", "records": [{"key": "77b0", "start": 0, "venue": "Café", "digest": 5}]}]
// Parameter $load: the load that brings them. Example: "l3f09a7c41"
// Returns: elements

UNWIND $groups AS group
MATCH (user:User {name: group.user})
WITH user, group.records AS rows
UNWIND rows AS row
CREATE (user)-[:CHECKED_IN]->(checkin:CheckIn {
  key: row.key, start: datetime({epochMillis: row.start}), utc_offset_min: row.utc_offset_min,
  end: CASE WHEN row.end IS NOT NULL THEN datetime({epochMillis: row.end}) END, venue: row.venue, category: row.category,
  location: point({latitude: row.location[0], longitude: row.location[1]}), digest: row.digest, loads: [$load]
})
RETURN collect(elementId(checkin)) AS elements
