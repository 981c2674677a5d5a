// What tells users' local time, beside their fixes?
// Parameter $users: names. Example: ["ada"]
// Returns: user, timezone, fixes, checkins; a check-in is time, offset, lat, lon

UNWIND $users AS name
MATCH (user:User {name: name})
RETURN name AS user, user.timezone AS timezone, user.fixes AS fixes,
       [(user)-[:CHECKED_IN]->(each) WHERE each.utc_offset_min IS NOT NULL OR each.location IS NOT NULL |
        [each.start.epochMillis, each.utc_offset_min, each.location.latitude, each.location.longitude]] AS checkins
