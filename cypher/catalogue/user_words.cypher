// Which words does a user use in the most posts?
// Parameter $user: a user's name. Example: "ada"
// Parameter $enriched: false for their own words, true for those from the news, null for both. Default: false
// Parameter $posts: the keys of the posts to count, each with its weight; null for their own public posts. Default: null
// Returns: term, weight, posts; scaled to a maximum of 1
// Its answer quotes posts, or their words.

MATCH (:User {name: $user})-[:POSTED]->(post)
WITH post, CASE WHEN $posts IS NULL THEN toInteger(post:PublicOwnPost) ELSE $posts[post.key] END AS share
WHERE share > 0
MATCH (post)-[uses:USES WHERE $enriched IS NULL OR uses.enriched = $enriched]->(word)
WITH word, sum(toFloat(share)) AS score, count(*) AS posts
WITH collect({term: word.text, score: score, posts: posts}) AS scored, max(score) AS most
UNWIND scored AS each
RETURN each.term AS term, round(each.score / most, 6) AS weight, each.posts AS posts
ORDER BY weight DESC, term
