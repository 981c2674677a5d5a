// How many visits and places does each user have, and how much time in them?
// Returns: user, visits, places, important_places, visit_hours, home_hours

MATCH (user:User)-[:MADE]->(visit)-[:AT]->(place)
WITH user, place, count(visit) AS visits
RETURN user.name AS user, sum(visits) AS visits, count(place) AS places,
       sum(toInteger(place.important)) AS important_places,
       round(sum(place.intensity_s) / 3600.0, 2) AS visit_hours,
       CASE WHEN count(CASE WHEN place.role = 'home' THEN 1 END) > 0
         THEN round(sum(CASE WHEN place.role = 'home' THEN place.intensity_s ELSE 0 END) / 3600.0, 2)
       END AS home_hours
