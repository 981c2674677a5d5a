// When was the oldest of some users' stored results worked out? In seconds since 1970, or null if one does not say.
// Parameter $users: names. Example: ["ada"]
// Parameter $stages: the stages. Example: ["topics"]
// Returns: time

MATCH (user:User WHERE user.name IN $users)-[:ANALYSED]->(analysis:Analysis WHERE analysis.stage IN $stages)
RETURN CASE count(analysis.time) WHEN count(*) THEN min(analysis.time.epochSeconds) END AS time
