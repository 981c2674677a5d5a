// Give one page of those that have a leg of some mode, the latest first. A line is pairs of latitude and longitude.
// Parameter $mode: a mode of travel, or null for all. Example: "walk"
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Parameter $lines: whether to give the lines. Example: false
// Returns: total, user, start, end, mode, distance_m, origin, destination, legs

WITH user, trip WHERE $mode IS NULL OR (trip)-[:HAS_LEG]->({mode: $mode})
WITH user, trip ORDER BY trip.start DESC, user.name
WITH collect([user, trip]) AS found
UNWIND found[$skip..$skip + $limit] AS each
WITH size(found) AS total, each[0] AS user, each[1] AS trip
RETURN total, user.name AS user, trip.start.epochSeconds AS start, trip.end.epochSeconds AS end, trip.mode AS mode,
       trip.distance_m AS distance_m,
       [(trip)<-[:THEN]-(visit)-[:AT]->(place) | place {.id, .caption, utc_offset_min: visit.utc_offset_min}][0] AS origin,
       [(trip)-[:THEN]->()-[:AT]->(place) | place {.id, .caption}][0] AS destination,
       COLLECT {
         MATCH (trip)-[:HAS_LEG]->(leg)
         RETURN leg {.mode, .distance_m, seconds: leg.end.epochSeconds - leg.start.epochSeconds,
                     line: [each IN CASE WHEN $lines THEN leg.line ELSE leg.line[..1] END | [each.latitude, each.longitude]]}
         ORDER BY leg.start
       } AS legs
