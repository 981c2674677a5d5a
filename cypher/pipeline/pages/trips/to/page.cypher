// Give one page of those that have a leg of some mode, the latest first. A line is pairs of latitude and longitude.
// Parameter $mode: a mode of travel, or null for all. Example: "walk"
// Parameter $place: the id of a place that they start or end at, or null for all. Example: "p1"
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Parameter $lines: whether to give the lines. Example: false
// Returns: total, user, start, end, utc_offset_min, mode, distance_m, origin, destination, legs

WITH user, trip
WHERE ($mode IS NULL OR (trip)-[:HAS_LEG]->({mode: $mode})) AND ($place IS NULL OR (trip)-[:THEN]-()-[:AT]->({id: $place}))
WITH user, trip ORDER BY trip.start DESC, user.name
WITH collect([user, trip]) AS found
UNWIND found[$skip..$skip + $limit] AS each
WITH size(found) AS total, each[0] AS user, each[1] AS trip
RETURN total, user.name AS user, trip.start.epochSeconds AS start, trip.end.epochSeconds AS end,
       trip.utc_offset_min AS utc_offset_min, trip.mode AS mode, trip.distance_m AS distance_m,
       [(trip)<-[:THEN]-()-[:AT]->(place) | place {.id, .caption}][0] AS origin,
       [(trip)-[:THEN]->()-[:AT]->(place) | place {.id, .caption}][0] AS destination,
       COLLECT {
         MATCH (trip)-[:HAS_LEG]->(leg)
         RETURN leg {.mode, .distance_m, start: leg.start.epochSeconds, end: leg.end.epochSeconds,
                     assumed: coalesce(2 * leg.observed_s < leg.end.epochSeconds - leg.start.epochSeconds, false),
                     line: [each IN CASE WHEN $lines THEN leg.line ELSE leg.line[..1] END | [each.latitude, each.longitude]]}
         ORDER BY leg.start
       } AS legs
