// Create a user's new visits.
// Parameter $user: a user's name. Example: "ada"
// Parameter $rows: visits. Example: [{"key": "77b0", "place": "p1", "start": 0, "end": 600000, "lat": 46.06, "lon": 13.23, "fixes": 20}]

MATCH (user:User {name: $user})
UNWIND $rows AS row
MATCH (place:Place {id: row.place})
CREATE (user)-[:MADE]->(visit:Visit)-[:AT]->(place)
SET visit = row {.key, .fixes, .bounds_m, .source, .venue, .category, .utc_offset_min},
    visit.start = datetime({epochMillis: row.start}),
    visit.end = datetime({epochMillis: row.end}),
    visit.location = point({latitude: row.lat, longitude: row.lon})
