// Users' corrections of places, in the order that they were made.
// Parameter $users: names. Example: ["ada"]
// Returns: key, user, action, name, lat, lon

MATCH (user:User WHERE user.name IN $users)-[:CORRECTED]->(correction)
RETURN correction.key AS key, user.name AS user, correction.action AS action, correction.name AS name,
       correction.location.latitude AS lat, correction.location.longitude AS lon
ORDER BY user, correction.number
