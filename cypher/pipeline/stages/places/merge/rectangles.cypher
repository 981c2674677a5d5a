// Step 1 for the thesis's methods: a footprint for each visit, or with method G for each cell of its grid. It is the
// rectangle around the fixes, in metres from its `location`.
// Parameter $visits: of any users. Example: [{"row": 0, "user": "ada", "start": 0, "end": 600000, "lat": 46.06, "lon": 13.23, "bounds_m": [-5, -5, 5, 5]}]

UNWIND $visits AS visit
WITH visit, radians(visit.lat) AS lat, radians(visit.lon) AS lon
WITH visit.user AS user, coalesce(visit.cell, visit.row) AS cell, collect(visit.row) AS rows, collect(visit)[0] AS visit,
     [sum(cos(lat) * cos(lon)), sum(cos(lat) * sin(lon)), sum(sin(lat))] AS xyz,
     sum(visit.end - visit.start) / 1000 AS seconds
CREATE (:Footprint {
  user: user, rows: rows, xyz: xyz, seconds: seconds, first: visit.start, sharpness: 0,
  location: point({latitude: visit.lat, longitude: visit.lon}), bounds_m: visit.bounds_m
})
