// A user's posts in order, each with the digests of the words and labels that are stored for it.
// Parameter $user: a user's name. Example: "ada"
// Returns: posts, as lists of key, text, time, language, public, digest of words, digest of labels

MATCH (:User {name: $user})-[:POSTED]->(post)
OPTIONAL MATCH (post)-[written:WRITTEN_IN]->()
WITH post, written ORDER BY post.time, post.key
RETURN collect([post.key, post.text, post.time.epochMillis, post.language, post.public, written.words, written.labels])
  AS posts
