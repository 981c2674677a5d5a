// Create places, or move those that exist.
// Parameter $places: places. Example: [{"id": "p1", "lat": 46.06, "lon": 13.23, "name": null, "role": "home", "periods": [["2025-03-03", "2025-04-13"]]}]

UNWIND $places AS row
MERGE (place:Place {id: row.id})
SET place += row {.name, .named_by, .kind, .osm, .locality, .country, .country_code, .role, .caption, .venue_key},
    place.location = point({latitude: row.lat, longitude: row.lon}),
    place.role_since = date(row.periods[0][0]),
    place.role_until = date(row.periods[-1][1]),
    // Someone may live at a place, move away, and come back.
    place.role_periods = CASE WHEN row.role IS NOT NULL THEN [period IN row.periods | period[0] + '/' + period[1]] END
