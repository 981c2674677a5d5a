// One round of the thesis's merge (Algorithm 3), repeated until it merges nothing. Rectangles that overlap by half of
// either are connected, and each component becomes the rectangle around it, so the order plays no part. A merge that
// would span $area_m is refused, and its visits stay as they are.
// Parameter $graph: an unused name for a GDS projection. Example: "aif"
// Parameter $area_m: the largest diagonal. Example: 3000
// Returns: merged

MATCH (one:Footprint)
WITH one, one.bounds_m AS a
// If a smaller rectangle is half inside this one, so is its middle, which lies within its diagonal of its location.
CALL (one, a) {
  OPTIONAL MATCH (other:Footprint)
  WHERE point.distance(other.location, one.location) <= 2 * sqrt((a[2] - a[0]) ^ 2 + (a[3] - a[1]) ^ 2)
    AND other.user = one.user
  WITH other, other.bounds_m AS b, radians(other.location.latitude) AS lat, radians(one.location.latitude) AS lat0,
       radians(other.location.longitude - one.location.longitude) AS turn
  WITH other, b, 6371000 * cos(lat) * sin(turn) AS east,
       6371000 * (cos(lat0) * sin(lat) - sin(lat0) * cos(lat) * cos(turn)) AS north
  WITH other, (b[2] - b[0]) * (b[3] - b[1]) AS area,
       CASE WHEN a[2] < b[2] + east THEN a[2] ELSE b[2] + east END
         - CASE WHEN a[0] > b[0] + east THEN a[0] ELSE b[0] + east END AS width,
       CASE WHEN a[3] < b[3] + north THEN a[3] ELSE b[3] + north END
         - CASE WHEN a[1] > b[1] + north THEN a[1] ELSE b[1] + north END AS height
  WHERE width > 0 AND height > 0 AND width * height >= area / 2
  RETURN other
}
WITH gds.graph.project($graph, one, other) AS projected
CALL gds.wcc.stream(projected.graphName, {concurrency: 1}) YIELD nodeId, componentId
WITH componentId, gds.util.asNode(nodeId) AS part ORDER BY part.first, part.xyz
WITH componentId, collect(part) AS parts
WHERE size(parts) > 1
CALL (parts) {
  UNWIND parts AS part
  WITH part, radians(part.location.latitude) AS lat, radians(parts[0].location.latitude) AS lat0,
       radians(part.location.longitude - parts[0].location.longitude) AS turn
  WITH part, 6371000 * cos(lat) * sin(turn) AS east,
       6371000 * (cos(lat0) * sin(lat) - sin(lat0) * cos(lat) * cos(turn)) AS north
  RETURN [min(east + part.bounds_m[0]), min(north + part.bounds_m[1]),
          max(east + part.bounds_m[2]), max(north + part.bounds_m[3])] AS bounds,
         [sum(part.xyz[0]), sum(part.xyz[1]), sum(part.xyz[2])] AS xyz, sum(part.seconds) AS seconds,
         collect(part.rows) AS rows
}
WITH parts[0] AS whole, parts[1..] AS others, bounds, xyz, seconds, rows
WHERE sqrt((bounds[2] - bounds[0]) ^ 2 + (bounds[3] - bounds[1]) ^ 2) < $area_m
SET whole.bounds_m = bounds, whole.xyz = xyz, whole.seconds = seconds,
    whole.rows = reduce(all = [], some IN rows | all + some)
FOREACH (part IN others | DELETE part)
RETURN count(*) AS merged
