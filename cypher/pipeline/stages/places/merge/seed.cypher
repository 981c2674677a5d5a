// Step 5, repeated until it finds none. Every unclaimed footprint that outranks its unclaimed neighbours seeds a place,
// and claims them. What is claimed claims nothing further, so a street never chains into one place.
// Returns: seeds

MATCH (seed:Unclaimed)
WHERE NOT EXISTS { (seed)-[:OVERLAPS]-(other:Unclaimed) WHERE other.rank < seed.rank }
WITH collect(seed) AS seeds
FOREACH (seed IN seeds |
  SET seed:Seed
  FOREACH (claimed IN [seed] + [(seed)-[:OVERLAPS]-(other) | other] | REMOVE claimed:Unclaimed))
RETURN size(seeds) AS seeds
