// Note which of each user's results are up to date, before their fingerprints change. An earlier attempt's note holds.
// Parameter $rows: users. Example: [{"user": "ada", "stages": ["topics"]}]

UNWIND $rows AS row
MATCH (user:User {name: row.user})
WHERE user.was_current IS NULL AND NOT (user)-[:LOADED]->()
SET user.was_current = row.stages
