// How did a day go? A person's visits on their local clock, each with the trip that followed.

WITH '' AS name, '' AS day  // Such as 'ada' and '2025-03-04'. Left empty, it is the busiest day.
MATCH (user:User WHERE name IN ['', user.name])-[:MADE]->(visit)
WITH user, visit, day, date(visit.start + duration({minutes: visit.utc_offset_min})) AS local
WHERE day IN ['', toString(local)]
WITH user, local, collect(visit) AS visits ORDER BY size(visits) DESC, local, user.name LIMIT 1
UNWIND visits AS visit
MATCH (visit)-[:AT]->(place)
OPTIONAL MATCH (visit)-[:THEN]->(trip)
RETURN user.name AS person, left(toString(visit.start + duration({minutes: visit.utc_offset_min})), 16) AS arrived,
       place.caption AS place, duration.inSeconds(visit.start, visit.end).minutes AS minutes,
       trip.mode AS left_by, round(trip.distance_m / 1000.0, 1) AS km
ORDER BY arrived
