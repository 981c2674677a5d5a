// Which of the users who were about to lose records have another fingerprint now? Those who had none have lost none.
// Parameter $kind: the kind of record. Example: "posts"
// Parameter $fingerprint: the property that holds its fingerprint. Example: "posts_digest"
// Parameter $rows: each user with their new properties. Example: [{"user": "ada", "values": {"posts_digest": 5}}]
// Returns: users

UNWIND $rows AS row
MATCH (user:User {name: row.user})
WHERE $kind IN user.losing AND user[$fingerprint] <> coalesce(row.values[$fingerprint], '')
RETURN collect(user.name) AS users
