// At which hours does a user post? `local` is false where only UTC is known.
// Parameter $user: a user's name. Example: "ada"
// Returns: hour, local, posts

MATCH (:User {name: $user})-[:POSTED]->(:Public)-[at:POSTED_AT]->(hour)
RETURN hour.hour AS hour, at.local AS local, count(*) AS posts
ORDER BY hour, local
