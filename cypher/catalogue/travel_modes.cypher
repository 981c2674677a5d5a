// How far, and for how long, does a user travel by each mode?
// Parameter $user: a user's name. Example: "ada"
// Returns: mode, legs, km, hours

MATCH (:User {name: $user})-[:TRAVELLED]->()-[:HAS_LEG]->(leg)
RETURN leg.mode AS mode, count(*) AS legs, round(sum(leg.distance_m) / 1000.0, 1) AS km,
       round(sum(leg.end.epochSeconds - leg.start.epochSeconds) / 3600.0, 1) AS hours
ORDER BY km DESC, mode
