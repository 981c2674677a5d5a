// Read out the check-ins, in the notation of the bulk importer.
// Returns: key, user, start, end, utc_offset_min, location, venue, category

MATCH (user:User)-[:CHECKED_IN]->(checkin:CheckIn)
RETURN checkin.key AS key,
       user.name AS user,
       toString(checkin.start) AS start,
       toString(checkin.end) AS end,
       checkin.utc_offset_min AS utc_offset_min,
       '{latitude:' + checkin.location.latitude + ',longitude:' + checkin.location.longitude + '}' AS location,
       checkin.venue AS venue,
       checkin.category AS category
