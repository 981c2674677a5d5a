// Users' stored articles and the categories that gather them, the strongest first.
// Parameter $users: names. Example: ["ada"]
// Parameter $top: how many for each user. Example: 25
// Parameter $examples: how many posts for each, of those that a file may show. Example: 3
// Returns: user, term, weight, kind, posts, articles, examples

MATCH (user:User WHERE user.name IN $users)
CALL (user) {
  MATCH (user)-[interest:INTERESTED_IN|ACTIVATES]->(subject WHERE subject:Article OR interest:ACTIVATES)
  WHERE interest.weight IS NOT NULL
  WITH interest, subject, CASE WHEN subject:Article THEN 'article' ELSE 'category' END AS kind
  ORDER BY interest.weight DESC, kind, subject.title LIMIT $top
  RETURN collect({term: subject.title, weight: interest.weight, kind: kind, posts: interest.posts,
                  articles: coalesce(interest.articles, [subject.title])}) AS interests
}
// The user's links are read once. From a popular article, they would be everyone's.
CALL (user, interests) {
  WITH user, COLLECT { UNWIND interests AS each UNWIND each.articles[..$examples] AS title RETURN DISTINCT title } AS titles
  WHERE $examples > 0
  MATCH (user)-[:POSTED]->(post:Quotable)-[link:REFERS_TO]->(article)
  WHERE article.title IN titles
  WITH article, post, link ORDER BY link.score DESC, post.time DESC, post.key, link.start
  WITH article, left(post.text, 30) AS opening,
       collect(post {.key, .text, time: post.time.epochMillis, start: link.start, end: link.end, title: article.title})[0] AS post
  WITH article, collect(post)[..$examples] AS best
  RETURN collect(best) AS examples
}
UNWIND interests AS each
RETURN user.name AS user, each.term AS term, each.weight AS weight, each.kind AS kind, each.posts AS posts,
       each.articles AS articles,
       CASE each.kind
         WHEN 'article' THEN coalesce([best IN examples WHERE best[0].title = each.term][0], [])
         ELSE COLLECT { UNWIND each.articles[..$examples] AS title UNWIND examples AS best WITH title, best WHERE best[0].title = title RETURN best[0] }
       END AS examples
ORDER BY user, weight DESC, kind, term
