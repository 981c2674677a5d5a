// Users' places, the most important first.
// Parameter $users: names. Example: ["ada"]
// Returns: user, place, name, role, lat, lon, area_m, intensity_s, frequency, important, importance, fixes, role_since, role_until, kind, locality, country, country_code, named_by, osm, caption

MATCH (user:User WHERE user.name IN $users)-[:MADE]->()-[:AT]->(place)
WITH DISTINCT user, place
RETURN user.name AS user, place.id AS place, place.name AS name, place.role AS role,
       place.location.latitude AS lat, place.location.longitude AS lon, place.area_m AS area_m,
       place.intensity_s AS intensity_s, place.frequency AS frequency, place.important AS important,
       place.importance AS importance, place.fixes AS fixes,
       toString(place.role_since) AS role_since, toString(place.role_until) AS role_until, place.kind AS kind,
       place.locality AS locality, place.country AS country, place.country_code AS country_code,
       place.named_by AS named_by, place.osm AS osm, place.caption AS caption
ORDER BY user, importance DESC, intensity_s DESC, place
