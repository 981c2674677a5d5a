// The result of a merge: each place's visits and position. One of several parts lies where most time is spent.
// Returns: user, rows, lat, lon, venue_key, name, role, ignored, apart

MATCH (seed:Seed)
CALL (seed) {
  MATCH (seed)-[:SAME_AS*0..]-(part)
  WITH DISTINCT part ORDER BY part.total_s DESC, part.rank
  RETURN collect(part) AS parts, max([coalesce(part.named, 0), part.name])[1] AS name,
         max([coalesce(part.cast, 0), part.role])[1] AS role
}
WITH seed, parts, name, role
WHERE seed = parts[0]
RETURN seed.user AS user, reduce(all = [], part IN parts | all + part.visits) AS rows,
       round(seed.centre.latitude, 7) AS lat, round(seed.centre.longitude, 7) AS lon, seed.venue AS venue_key, name, role,
       any(part IN parts WHERE part.ignored IS NOT NULL) AS ignored,
       reduce(all = [], part IN parts[1..] | all + part.visits) AS apart
ORDER BY seed.rank
