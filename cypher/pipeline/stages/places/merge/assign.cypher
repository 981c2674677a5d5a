// Step 6. Each footprint goes to the seed that it overlaps most: the nearest. Every one has a seed, so no visit is lost.

MATCH (footprint:Footprint)
WITH footprint, CASE WHEN footprint:Seed THEN footprint ELSE COLLECT {
  MATCH (footprint)-[overlap:OVERLAPS]-(seed:Seed)
  RETURN seed ORDER BY overlap.distance_m, seed.rank LIMIT 1
}[0] END AS seed
WITH seed, footprint ORDER BY footprint.rank
WITH seed, reduce(all = [], some IN collect(footprint.rows) | all + some) AS visits, sum(footprint.seconds) AS seconds,
     sum(footprint.silent) AS silent, sum(footprint.nights) AS nights,
     sum(footprint.xyz[0]) AS x, sum(footprint.xyz[1]) AS y, sum(footprint.xyz[2]) AS z
// A place lies at the mean of its visits.
SET seed.visits = visits, seed.total_s = seconds,
    seed.silent_by = CASE WHEN 3 * silent < size(visits) THEN null WHEN 2 * nights > silent THEN 'night' ELSE 'day' END,
    seed.centre = point({latitude: degrees(atan2(z, sqrt(x ^ 2 + y ^ 2))), longitude: degrees(atan2(y, x))})
