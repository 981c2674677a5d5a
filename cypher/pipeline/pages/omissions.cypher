// The times that a user has had left out around some days, in seconds.
// Parameter $users: names. Example: ["ada"]
// Parameter $since: the first local day. Example: "2025-03-03"
// Parameter $until: the last local day. Example: "2025-03-09"
// Returns: start, end

MATCH (user:User WHERE user.name IN $users)-[:LEFT_OUT]->(each:Omission)
WHERE each.until > datetime($since) - duration('P1D') AND each.since < datetime($until) + duration('P2D')
RETURN each.since.epochSeconds AS start, each.until.epochSeconds AS end ORDER BY start
