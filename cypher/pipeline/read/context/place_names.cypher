// What can these users' places be called?
// Parameter $users: names. Example: ["ada"]
// Returns: names, ids

MATCH (user:User WHERE user.name IN $users)-[:MADE]->()-[:AT]->(place)
WITH DISTINCT place ORDER BY place.importance DESC
RETURN collect(DISTINCT place.role) + collect(DISTINCT place.kind) + collect(DISTINCT place.name) AS names,
       collect(place.id) AS ids
