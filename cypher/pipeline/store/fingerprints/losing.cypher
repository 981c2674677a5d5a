// Mark users as about to lose records of a kind.
// Parameter $kind: its name. Example: "posts"
// Parameter $users: names. Example: ["ada"]

UNWIND $users AS name
MATCH (user:User {name: name}) WHERE NOT $kind IN coalesce(user.losing, [])
SET user.losing = coalesce(user.losing, []) + $kind
