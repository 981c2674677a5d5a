// Step 1 of the merge. A user's visits in one cell of about 25 m, to the same venue or to none, share a footprint, so a
// home with thousands of visits is a few dozen nodes. Cells are cut in space, not in degrees, and have no seam or pole.
// A footprint is a disc. Two discs of the least radius overlap by half when their centres are $size_m apart.
// Parameter $visits: of any users. Example: [{"row": 0, "user": "ada", "start": 0, "end": 600000, "lat": 46.06, "lon": 13.23, "radius_m": 20.0, "precise": true}]
// Parameter $size_m: the size of a place. Example: 200

UNWIND $visits AS visit
WITH visit,
     [cos(radians(visit.lat)) * cos(radians(visit.lon)), cos(radians(visit.lat)) * sin(radians(visit.lon)),
      sin(radians(visit.lat))] AS xyz
ORDER BY visit.start, visit.lat, visit.lon
WITH [axis IN xyz | toInteger(round(axis * 6371000 / ($size_m / 8.0)))] AS cell,
     visit.user AS user, visit.venue AS venue, max(visit.end - visit.start) >= 4 * 3600000 AS for_hours,
     collect(visit.row) AS rows, [sum(xyz[0]), sum(xyz[1]), sum(xyz[2])] AS xyz,
     sum(visit.end - visit.start + 60000) / 1000 AS seconds, min(visit.start) AS first,
     avg(visit.radius_m) AS radius_m, sum(toInteger(visit.precise)) AS precise,
     sum(toInteger(visit.silent)) AS silent, sum(toInteger(visit.silent AND visit.night)) AS nights
CREATE (:Footprint {
  user: user, rows: rows, xyz: xyz, venue: venue, seconds: seconds, first: first, precise: precise, for_hours: for_hours,
  silent: silent, nights: nights,
  radius_m: CASE WHEN radius_m > $size_m / 0.8079 THEN radius_m ELSE $size_m / 0.8079 END,
  location: point({
    latitude: degrees(atan2(xyz[2], sqrt(xyz[0] ^ 2 + xyz[1] ^ 2))), longitude: degrees(atan2(xyz[1], xyz[0]))
  })
})
