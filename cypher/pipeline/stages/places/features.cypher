// Area, intensity and frequency of each of users' places (thesis 7.3.3), and the importance that follows from them.
// Area is the diagonal of the rectangle around all of the place's footprints; intensity is both time and fixes.
// Parameter $users: names. Example: ["ada"]
// Parameter $apart: the keys of visits that were merged in from elsewhere, and add no area. Example: {"77b0": true}

MATCH (user:User WHERE user.name IN $users)-[:MADE]->(visit)-[:AT]->(place)
WITH user, place, visit, radians(visit.location.latitude) AS lat, radians(place.location.latitude) AS lat0,
     radians(visit.location.longitude - place.location.longitude) AS turn
// Metres east and north of the place, as seen from above it. This holds across longitude 180 and at the poles.
WITH user, place, visit, lat, lat0, turn, CASE WHEN $apart[visit.key] IS NULL THEN 6371000 END AS radius
WITH user, place, visit, radius * cos(lat) * sin(turn) AS east,
     radius * (cos(lat0) * sin(lat) - sin(lat0) * cos(lat) * cos(turn)) AS north
WITH user, place,
     sqrt((max(east + visit.bounds_m[2]) - min(east + visit.bounds_m[0])) ^ 2
        + (max(north + visit.bounds_m[3]) - min(north + visit.bounds_m[1])) ^ 2) AS area_m,
     sum(visit.end.epochSeconds - visit.start.epochSeconds) AS intensity_s,
     sum(visit.fixes) AS fixes,
     count(*) AS frequency
SET place.area_m = round(area_m, 1), place.intensity_s = intensity_s, place.fixes = fixes, place.frequency = frequency,
    // Somewhere compact that the person returns to for an hour in all, or often however briefly.
    place.important = area_m < 3000 AND (frequency >= 5 OR (frequency >= 2 AND intensity_s >= 3600))
// The geometric mean of intensity and frequency on a log scale, which fades as the area grows from 500 m to 3 km.
WITH user, place, sqrt(log(2 + intensity_s / 600.0) * log(1 + frequency))
       * CASE WHEN area_m <= 500 THEN 1.0 WHEN area_m >= 3000 THEN 0.0 ELSE (3000 - area_m) / 2500 END AS importance
WITH user, collect({place: place, importance: importance}) AS rows, max(importance) AS most
UNWIND rows AS row
WITH row.place AS place, CASE WHEN most > 0 THEN row.importance / most ELSE 0.0 END AS importance
SET place.importance = round(importance, 3)
