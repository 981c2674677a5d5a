// What are the places called that these users have been to, also those that they have asked to ignore?
// Parameter $users: names. Example: ["ada"]
// Returns: user, name

MATCH (user:User WHERE user.name IN $users)-[:CHECKED_IN|CORRECTED]->(each)
WITH user, coalesce(each.venue, each.name) AS name
WHERE name IS NOT NULL
RETURN DISTINCT user.name AS user, name
