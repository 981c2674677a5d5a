// Step 4. Rank the footprints: sharp ones first, then by how long the visits last that overlap them. Ties go to the
// longer, then the earlier, so the ranks do not depend on the order in which anything was loaded.

MATCH (footprint:Footprint)
WITH footprint,
     reduce(sum = footprint.seconds, seconds IN [(footprint)-[:OVERLAPS]-(other) | other.seconds] | sum + seconds) AS support
ORDER BY footprint.sharpness DESC, support DESC, footprint.seconds DESC, footprint.first, footprint.xyz, footprint.venue
WITH collect(footprint) AS ranked
UNWIND range(0, size(ranked) - 1) AS rank
WITH ranked[rank] AS footprint, rank
SET footprint.rank = rank, footprint:Unclaimed
