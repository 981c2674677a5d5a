// Which topics does a user write about? The scores of their posts are summed.
// Parameter $user: a user's name. Example: "ada"
// Parameter $posts: the keys of the posts or items to count, each with its weight; null for their own public posts. Default: null
// Returns: term, weight, posts; scaled to a maximum of 1

MATCH (:User {name: $user})-[:POSTED|ENGAGED_WITH]->(post)
WITH DISTINCT post, CASE WHEN $posts IS NULL THEN toInteger(post:PublicOwnPost) ELSE $posts[post.key] END AS share
WHERE share > 0
MATCH (post)-[about:ABOUT]->(topic)
WITH topic, sum(share * about.score) AS score, count(*) AS posts
WITH collect({term: topic.name, score: score, posts: posts}) AS scored, max(score) AS most
UNWIND scored AS each
RETURN each.term AS term, round(each.score / most, 6) AS weight, each.posts AS posts
ORDER BY weight DESC, term
