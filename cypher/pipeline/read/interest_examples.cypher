// The posts of a user that refer most clearly to each of some articles and phrases. No two start alike.
// Parameter $user: a user's name. Example: "ada"
// Parameter $titles: titles and phrases. Example: ["Jazz"]
// Parameter $posts: the keys of the posts to choose from, each with its weight; null for all. Example: null
// Parameter $quoted: the labels that a post needs to be quoted. Example: ["Public", "Own", "KnownAudience"]
// Parameter $top: how many for each. Example: 3
// Returns: title, posts

// The user's links are read once. From a popular article, they would be everyone's.
MATCH (:User {name: $user})-[:POSTED]->(post)-[link:REFERS_TO|SAYS]->(subject)
WITH post, link, coalesce(subject.title, subject.text) AS title
WHERE title IN $titles AND ($posts IS NULL OR $posts[post.key] > 0)
  AND all(label IN $quoted WHERE label IN labels(post))
WITH title, post, link ORDER BY link.weight * coalesce(link.score, 1) DESC, post.time DESC, post.key
WITH title, left(post.text, 30) AS opening, collect(post {.key, .text, time: post.time.epochMillis})[0] AS post
RETURN title, collect(post)[..$top] AS posts
