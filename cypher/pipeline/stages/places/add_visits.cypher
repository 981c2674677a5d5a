// Create new visits.
// Parameter $rows: visits. Example: [{"user": "ada", "key": "77b0", "place": "p1", "start": 0, "end": 600000, "lat": 46.06, "lon": 13.23, "fixes": 20}]

UNWIND $rows AS row
MATCH (user:User {name: row.user}), (place:Place {id: row.place})
CREATE (user)-[:MADE]->(visit:Visit)-[:AT]->(place)
SET visit = row {.key, .fixes, .bounds_m, .source, .venue, .category, .utc_offset_min, .end_offset_min, .assumed, .observed_s},
    visit.start = datetime({epochMillis: row.start}),
    visit.end = datetime({epochMillis: row.end}),
    visit.location = point({latitude: row.lat, longitude: row.lon})
