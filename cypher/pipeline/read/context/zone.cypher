// What tells a user's local time, beside their fixes?
// Parameter $user: a user's name. Example: "ada"
// Returns: timezone, checkins; a check-in is time, offset, lat, lon

MATCH (user:User {name: $user})
RETURN user.timezone AS timezone,
       [(user)-[:CHECKED_IN]->(each) WHERE each.utc_offset_min IS NOT NULL OR each.location IS NOT NULL |
        [each.start.epochMillis, each.utc_offset_min, each.location.latitude, each.location.longitude]] AS checkins
