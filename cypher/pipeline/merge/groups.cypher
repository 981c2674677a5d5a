// The result of a merge: each place's visits, and their mean position.
// Returns: rows, lat, lon

MATCH (part:Footprint)-[:PART_OF]->(seed)
WITH seed, part ORDER BY part.rank
WITH seed, collect(part.rows) AS rows, sum(part.xyz[0]) AS x, sum(part.xyz[1]) AS y, sum(part.xyz[2]) AS z
RETURN reduce(all = [], some IN rows | all + some) AS rows,
       round(degrees(atan2(z, sqrt(x ^ 2 + y ^ 2))), 7) AS lat,
       round(degrees(atan2(y, x)), 7) AS lon
ORDER BY seed.rank
