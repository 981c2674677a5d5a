// The texts of a user's posts that a file may show.
// Parameter $user: a user's name. Example: "ada"
// Returns: texts

MATCH (:User {name: $user})-[:POSTED]->(post:Quotable)
RETURN collect(post.text) AS texts
