// Step 6. Each footprint goes to the seed that it overlaps most: the nearest. Every one has a seed, so no visit is lost.

MATCH (footprint:Footprint)
WITH footprint, CASE WHEN footprint:Seed THEN footprint ELSE COLLECT {
  MATCH (footprint)-[overlap:OVERLAPS]-(seed:Seed)
  RETURN seed ORDER BY overlap.distance_m, seed.rank LIMIT 1
}[0] END AS seed
CREATE (footprint)-[:PART_OF]->(seed)
