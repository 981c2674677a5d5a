// Create places, or move those that exist.
// Parameter $places: places. Example: [{"id": "p1", "lat": 46.06, "lon": 13.23}]

UNWIND $places AS row
MERGE (place:Place {id: row.id})
SET place.location = point({latitude: row.lat, longitude: row.lon})
