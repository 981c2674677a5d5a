// Users' corrections of places, words and interests, in the order that they were made.
// Parameter $users: names. Example: ["ada"]
// Returns: key, user, action, name, lat, lon, words, meaning

MATCH (user:User WHERE user.name IN $users)-[:CORRECTED|CLARIFIED]->(correction)
RETURN correction.key AS key, user.name AS user, correction.action AS action, correction.name AS name,
       correction.location.latitude AS lat, correction.location.longitude AS lon,
       correction.words AS words, correction.meaning AS meaning
ORDER BY user, correction.number
