// What are the places called that these users have been to, also those that they have asked to ignore?
// Parameter $users: names. Example: ["ada"]
// Returns: user, name

MATCH (user:User WHERE user.name IN $users)
UNWIND [(user)-[:CHECKED_IN|CORRECTED]->(each) | coalesce(each.venue, each.name)]
  + COLLECT { MATCH (user)-[:MADE]->()-[:AT]->(place {named_by: 'openstreetmap'}) RETURN DISTINCT place.name } AS name
WITH user, name
WHERE name IS NOT NULL
RETURN DISTINCT user.name AS user, name
