// The other places of a place's user, the nearest first.
// Parameter $place: a place's id. Example: "p1"
// Returns: place, caption, role, lat, lon, distance_m, visits

MATCH (here:Place {id: $place})<-[:AT]-()<-[:MADE]-(user:User)
WITH here, user LIMIT 1
MATCH (user)-[:MADE]->()-[:AT]->(place WHERE place <> here)
WITH here, place, count(*) AS visits
RETURN place.id AS place, place.caption AS caption, place.role AS role, place.location.latitude AS lat,
       place.location.longitude AS lon, point.distance(here.location, place.location) AS distance_m, visits
ORDER BY distance_m, place
