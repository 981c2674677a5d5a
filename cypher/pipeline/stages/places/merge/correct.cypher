// Step 7. Apply users' corrections, each to the place that is now nearest to its position. A later name wins.
// Parameter $users: names. Example: ["ada"]
// Parameter $size_m: the size of a place. Example: 200

MATCH (user:User WHERE user.name IN $users)-[:CORRECTED]->(correction)
WITH user, correction ORDER BY correction.number
CALL (user, correction) {
  UNWIND [correction.location, correction.other] AS spot
  WITH COLLECT {
    MATCH (seed:Seed {user: user.name} WHERE point.distance(seed.centre, spot) <= $size_m)
    RETURN seed ORDER BY point.distance(seed.centre, spot), seed.rank LIMIT 1
  } AS nearest
  WITH collect(nearest) AS found
  WITH found[0][0] AS seed, found[1][0] AS other
  WHERE seed IS NOT NULL
  FOREACH (_ IN CASE WHEN correction.action = 'name' THEN [1] ELSE [] END |
    SET seed.name = correction.name, seed.named = correction.number)
  FOREACH (_ IN CASE WHEN correction.action = 'ignore' THEN [1] ELSE [] END | SET seed.ignored = true)
  FOREACH (_ IN CASE WHEN other <> seed THEN [1] ELSE [] END |
    SET seed.kept = correction.number
    MERGE (seed)-[:SAME_AS]-(other))
}
