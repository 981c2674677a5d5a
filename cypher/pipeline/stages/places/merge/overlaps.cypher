// Step 3. Link the footprints that overlap by at least half of either (thesis 7.3.3), unless they are different venues.
// Those of one venue are linked even if they are sharp. So are those where the user stays for hours, since indoors a
// phone may settle on a steady but wrong position. The point index finds the candidates.
// Parameter $size_m: the size of a place. Example: 200

MATCH (one:Footprint)
CALL (one) {
  MATCH (other:Footprint)
  WHERE point.distance(other.location, one.location) <= $size_m AND other.user = one.user
  RETURN other
}
WITH one, other
WHERE elementId(one) < elementId(other) AND coalesce(one.venue = other.venue, true)
WITH one, other, point.distance(one.location, other.location) AS d, one.radius_m AS a, other.radius_m AS b
// The area of the lens that two discs share, as a part of the smaller disc.
WITH one, other, d, CASE
  WHEN d <= abs(a - b) + 0.001 THEN 1.0
  WHEN d >= a + b - 0.001 THEN 0.0
  ELSE (a ^ 2 * acos((d ^ 2 + a ^ 2 - b ^ 2) / (2 * d * a)) + b ^ 2 * acos((d ^ 2 + b ^ 2 - a ^ 2) / (2 * d * b))
        - sqrt((a + b - d) * (d + a - b) * (d - a + b) * (d + a + b)) / 2) / (pi() * CASE WHEN a < b THEN a ELSE b END ^ 2)
END AS share
WHERE share >= 0.5 OR one.venue = other.venue OR (one.for_hours AND other.for_hours)
CREATE (one)-[:OVERLAPS {distance_m: d}]->(other)
