// A user's check-ins in order.
// Parameter $user: a user's name. Example: "ada"
// Returns: time, end, utc_offset_min, lat, lon, venue, category

MATCH (:User {name: $user})-[:CHECKED_IN]->(checkin)
RETURN checkin.start.epochMillis AS time, checkin.end.epochMillis AS end, checkin.utc_offset_min AS utc_offset_min,
       checkin.location.latitude AS lat, checkin.location.longitude AS lon, checkin.venue AS venue,
       checkin.category AS category
ORDER BY time, checkin.key
