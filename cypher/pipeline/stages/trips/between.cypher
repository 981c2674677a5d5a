// What do users' trips lie between, which legs do their exports state, and what have they corrected?
// Times are in seconds.
// Parameter $users: names. Example: ["ada"]
// Returns: user, visits, stated, corrections

UNWIND $users AS name
MATCH (user:User {name: name})
RETURN name AS user,
       COLLECT {
         MATCH (user)-[:MADE]->(visit:Visit)
         RETURN [visit.start.epochSeconds, visit.end.epochSeconds, visit.location.latitude, visit.location.longitude,
                 visit.utc_offset_min, elementId(visit)]
         ORDER BY visit.start, visit.end, visit.key
       } AS visits,
       COLLECT {
         MATCH (user)-[:STATED]->(leg:StatedLeg)
         RETURN [leg.start.epochSeconds, leg.end.epochSeconds, leg.mode, leg.distance_m] ORDER BY leg.start, leg.key
       } AS stated,
       COLLECT {
         MATCH (user)-[:CORRECTED]->(each WHERE each.action IN ['ignore', 'merge', 'mode', 'route'])
         RETURN each {
           .action, .value, .was, start: each.start.epochSeconds, end: each.end.epochSeconds,
           spots: [spot IN [each.location, each.other] WHERE spot IS NOT NULL | [spot.latitude, spot.longitude]]
         }
         ORDER BY each.number
       } AS corrections
