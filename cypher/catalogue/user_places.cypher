// Which places matter to a user?
// Parameter $user: a user's name. Example: "ada"
// Returns: place, name, role, hours, frequency, area_m, importance

MATCH (:User {name: $user})-[:MADE]->()-[:AT]->(place {important: true})
WITH DISTINCT place
RETURN place.id AS place, place.name AS name, place.role AS role, round(place.intensity_s / 3600.0, 1) AS hours,
       place.frequency AS frequency, place.area_m AS area_m, place.importance AS importance
ORDER BY importance DESC, place
