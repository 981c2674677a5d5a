// The different texts of each of some users' posts.
// Parameter $users: names. Example: ["ada"]
// Parameter $among: only these texts, as the keys of a map; or null. Example: {"Good morning": true}
// Returns: user, texts

MATCH (user:User WHERE user.name IN $users)
RETURN user.name AS user, COLLECT {
  MATCH (user)-[:POSTED]->(post WHERE post.text IS :: STRING NOT NULL)
  WHERE $among IS NULL OR $among[post.text] OR $among[trim(post.text)]
  RETURN DISTINCT post.text
} AS texts
ORDER BY user
