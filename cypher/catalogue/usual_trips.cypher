// Which trips does a user make most, by which mode, and how long do they usually take?
// Parameter $user: a user's name. Example: "ada"
// Returns: origin, destination, mode, trips, minutes, km

MATCH (:User {name: $user})-[:TRAVELLED]->(trip),
      (origin)<-[:AT]-()-[:THEN]->(trip)-[:THEN]->()-[:AT]->(destination)
WITH origin, destination, trip.mode AS mode, count(*) AS trips,
     percentileCont(trip.end.epochSeconds - trip.start.epochSeconds, 0.5) AS seconds,
     percentileCont(trip.distance_m, 0.5) AS metres
RETURN origin.caption AS origin, destination.caption AS destination, mode, trips,
       toInteger(round(seconds / 60.0)) AS minutes, round(metres / 1000.0, 1) AS km
ORDER BY trips DESC, origin, destination, mode
