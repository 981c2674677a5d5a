// Give one page of them, the latest first.
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, user, place, caption, role, start, end, utc_offset_min, lat, lon, fixes, source, assumed, observed_s

WITH user, visit, place ORDER BY visit.start DESC, user.name, place.id
WITH collect([user, visit, place]) AS found
UNWIND found[$skip..$skip + $limit] AS each
WITH size(found) AS total, each[0] AS user, each[1] AS visit, each[2] AS place
RETURN total, user.name AS user, place.id AS place, place.caption AS caption, place.role AS role,
       visit.start.epochSeconds AS start, visit.end.epochSeconds AS end, visit.utc_offset_min AS utc_offset_min,
       visit.location.latitude AS lat, visit.location.longitude AS lon, visit.fixes AS fixes, visit.source AS source,
       coalesce(visit.assumed, []) AS assumed, coalesce(visit.observed_s, visit.end.epochSeconds - visit.start.epochSeconds) AS observed_s
