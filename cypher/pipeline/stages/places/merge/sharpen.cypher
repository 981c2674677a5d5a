// Step 2. Where the data shows a venue's exact spot, its footprint shrinks to a third, which keeps neighbours apart.
// A check-in shows that, and so do three precise visits to one spot, or any five beside somewhere with check-ins.
// Parameter $size_m: the size of a place. Example: 200

MATCH (footprint:Footprint)
CALL (footprint) {
  MATCH (other:Footprint)
  WHERE point.distance(other.location, footprint.location) <= $size_m AND other.user = footprint.user
  WITH other, point.distance(other.location, footprint.location) <= $size_m / 8.0 AS close
  RETURN sum(CASE WHEN close THEN other.precise ELSE 0 END) AS precise,
         sum(CASE WHEN close THEN size(other.rows) ELSE 0 END) AS visits,
         count(other.venue) AS venues
}
WITH footprint, CASE
  WHEN footprint.venue IS NOT NULL THEN 2
  WHEN precise >= 3 OR (visits >= 5 AND venues > 0) THEN 1
  ELSE 0
END AS sharpness
SET footprint.sharpness = sharpness,
    footprint.radius_m = CASE WHEN sharpness > 0 THEN footprint.radius_m / 3 ELSE footprint.radius_m END
