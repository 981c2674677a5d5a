// Note whose places are up to date, before their fingerprints change. An earlier attempt's note holds.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users AND NOT (user)-[:LOADED]->())
SET user.was_current = true
