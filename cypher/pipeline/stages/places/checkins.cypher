// Users' check-ins in order, each as time, end, offset, lat, lon, venue and category.
// Parameter $users: names. Example: ["ada"]
// Returns: user, checkins

UNWIND $users AS name
RETURN name AS user, COLLECT {
  MATCH (:User {name: name})-[:CHECKED_IN]->(each)
  RETURN [each.start.epochMillis, each.end.epochMillis, each.utc_offset_min, each.location.latitude,
          each.location.longitude, each.venue, each.category]
  ORDER BY each.start, each.key
} AS checkins
