// A user's public posts, and their others, each with the links that are stored for it.
// Parameter $user: a user's name. Example: "ada"
// Returns: public, posts; as lists of key, text, and links of start, end, title and score

MATCH (:User {name: $user})-[:POSTED]->(post)
WITH post ORDER BY post.time, post.key
RETURN post:Public AS public, collect([post.key, post.text, [
  (post)-[link:REFERS_TO WHERE link.start IS NOT NULL]->(article:Article) | [link.start, link.end, article.title, link.score]
]]) AS posts
