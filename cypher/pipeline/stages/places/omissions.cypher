// Replace the times that users have had left out, by ignoring a place or deleting a visit. They have no position.
// Parameter $spans: each user's starts and ends, in milliseconds. Example: {"ada": [[0, 600000]]}

UNWIND keys($spans) AS name
MATCH (user:User {name: name})
FOREACH (old IN [(user)-[:LEFT_OUT]->(each:Omission) | each] | DETACH DELETE old)
FOREACH (span IN $spans[name] |
  CREATE (user)-[:LEFT_OUT]->(:Omission {since: datetime({epochMillis: span[0]}), until: datetime({epochMillis: span[1]})}))
