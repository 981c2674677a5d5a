// A user's check-ins, with what their keys cover.
// Parameter $user: a user's name. Example: "me"
// Returns: key, time, venue, lat, lon

MATCH (:User {name: $user})-[:CHECKED_IN]->(checkin)
RETURN checkin.key AS key, checkin.start.epochMillis AS time, checkin.venue AS venue,
       checkin.location.latitude AS lat, checkin.location.longitude AS lon
