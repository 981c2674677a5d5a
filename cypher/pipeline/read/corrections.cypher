// Users' corrections, in the order that they were made. `places` are what is now at their spots, and `times` are in
// seconds on the local clock: the start and the end, and what those were.
// Parameter $users: names. Example: ["ada"]
// Returns: key, user, action, name, lat, lon, words, meaning, value, was, apart_m, times, places

MATCH (user:User WHERE user.name IN $users)-[:CORRECTED|CLARIFIED]->(each)
RETURN each.key AS key, user.name AS user, each.action AS action, each.name AS name,
       each.location.latitude AS lat, each.location.longitude AS lon, each.words AS words, each.meaning AS meaning,
       each.value AS value, each.was AS was, point.distance(each.location, each.other) AS apart_m,
       [time IN [each.start, each.end, each.was_start, each.was_end] | time.epochSeconds + 60 * each.utc_offset_min] AS times,
       [spot IN [[each.location, each.venue_key], [each.other, each.other_key]] | COLLECT {
         MATCH (user)-[:MADE]->(visit)-[:AT]->(place)
         WHERE each.action <> 'ignore' AND point.distance(visit.location, spot[0]) <= 200
         RETURN place {.id, .caption} AS found
         ORDER BY coalesce(place.venue_key, '') <> coalesce(spot[1], ''), point.distance(visit.location, spot[0])
         LIMIT 1
       }[0]] AS places
ORDER BY user, each.number
