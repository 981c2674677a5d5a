// What tells whether users' posts have changed, and which results the graph holds for each. The lists go together.
// Parameter $users: names. Example: ["ada"]
// Returns: user, keys, digests, flags, written; in a number of `flags`, 1 is Public, 2 Own and 4 KnownAudience

UNWIND $users AS name
MATCH (:User {name: name})-[:POSTED]->(post:Post WHERE post.key IS NOT NULL)
WITH name, collect(post.key) AS keys, collect(coalesce(post.digest, 0)) AS digests, collect(coalesce(post.written, [])) AS written,
     collect(toInteger(post:Public) + 2 * toInteger(post:Own) + 4 * toInteger(post:KnownAudience)) AS flags
RETURN name AS user, keys, digests, flags, written
