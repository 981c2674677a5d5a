// Step 8. Apply users' corrections, each to the place that is now nearest to its position, or to its venue there.
// A later name or role wins.
// Parameter $users: names. Example: ["ada"]
// Parameter $size_m: the size of a place. Example: 200

MATCH (user:User WHERE user.name IN $users)-[:CORRECTED]->(correction)
WHERE correction.action IN ['name', 'role', 'merge', 'ignore']
WITH user, correction ORDER BY correction.number
CALL (user, correction) {
  UNWIND [[correction.location, correction.venue_key], [correction.other, correction.other_key]] AS spot
  WITH COLLECT {
    MATCH (seed:Seed {user: user.name})
    WHERE point.distance(seed.centre, spot[0]) <= $size_m AND coalesce(seed.venue = spot[1], true)
    RETURN seed ORDER BY seed.venue = spot[1], point.distance(seed.centre, spot[0]), seed.rank LIMIT 1
  } AS nearest
  WITH collect(nearest) AS found
  WITH found[0][0] AS seed, found[1][0] AS other
  WHERE seed IS NOT NULL
  FOREACH (_ IN CASE WHEN correction.action = 'name' THEN [1] ELSE [] END |
    SET seed.name = correction.name, seed.named = correction.number)
  FOREACH (_ IN CASE WHEN correction.action = 'role' THEN [1] ELSE [] END |
    SET seed.role = correction.value, seed.cast = correction.number)
  FOREACH (_ IN CASE WHEN correction.action = 'ignore' THEN [1] ELSE [] END | SET seed.ignored = true)
  FOREACH (_ IN CASE WHEN other <> seed THEN [1] ELSE [] END | MERGE (seed)-[:SAME_AS]-(other))
}
