// The positions that users' corrections are tied to, each as the correction's key, a latitude and a longitude.
// Parameter $users: names. Example: ["ada"]
// Returns: user, spots

MATCH (user:User WHERE user.name IN $users)-[:CORRECTED]->(correction)
UNWIND [spot IN [correction.location, correction.other] WHERE spot IS NOT NULL] AS spot
WITH user, correction, spot ORDER BY correction.number
RETURN user.name AS user, collect([correction.key, spot.latitude, spot.longitude]) AS spots
