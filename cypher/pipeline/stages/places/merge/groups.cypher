// The result of a merge: each place's visits and position. Places that a user merged lie at the one named first.
// Returns: user, rows, lat, lon, name

MATCH (seed:Seed)
CALL (seed) {
  MATCH (seed)-[:SAME_AS*0..]-(part)
  WITH DISTINCT part ORDER BY coalesce(part.kept, 0) DESC, part.rank
  RETURN collect(part) AS parts, max([coalesce(part.named, 0), part.name])[1] AS name
}
WITH seed, parts, name
WHERE seed = parts[0] AND none(part IN parts WHERE part.ignored IS NOT NULL)
RETURN seed.user AS user, reduce(all = [], part IN parts | all + part.visits) AS rows,
       round(seed.centre.latitude, 7) AS lat, round(seed.centre.longitude, 7) AS lon, name
ORDER BY seed.rank
