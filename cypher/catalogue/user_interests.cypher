// Which things does a user keep returning to, and which categories gather several of them? Activation spreads from the
// articles that their posts refer to up the category graph (Kapanipathi et al., 2014).
// Parameter $user: a user's name. Example: "ada"
// Parameter $posts: the keys of the posts to count, each with its weight; null for their own public posts. Default: null
// Returns: term, weight, kind, posts, articles, path; scaled to a maximum of 1

MATCH (:User {name: $user})-[:POSTED]->(post)
WITH post, CASE WHEN $posts IS NULL THEN toInteger(post:PublicOwnPost) ELSE $posts[post.key] END AS share
WHERE share > 0
MATCH (post)-[link:REFERS_TO]->(article:Article)
WITH article, post, share, link.score AS score, toLower(substring(post.text, link.start, link.end - link.start)) AS words,
     toLower(split(split(article.title, ' (')[0], ', ')[0]) AS name
// A doubtful link counts little, since the same mistake comes back in post after post.
WITH article, post, share, max(score) ^ 2 AS sure,
     max(toInteger(score >= 0.9 OR size(words) >= 0.6 * size(name)
                   OR (score >= 0.7 AND size(words) > 3 AND NOT name ENDS WITH words))) AS clear
WITH article, date(post.time) AS day, max(share) AS share, sum(sure) AS sure, max(sure) AS best, sum(clear) AS clear,
     collect(post.key) AS posts
// However many posts a day has, it counts at most as two days with one sure link each.
WITH article, sum(share * 2 * sure / (sure + 1)) AS activation, max(best) >= 0.16 AND sum(sure) >= 0.4 AS likely,
     10.0 * sum(clear) / sum(size(posts)) AS clear, reduce(all = [], some IN collect(posts) | all + some) AS posts
// "Reds" and "UCL" may mean much that the wiki lacks, so an article counts in full only if a tenth of its posts name it
// clearly. Countries count less too, since they come up whatever the subject.
WITH article, likely, posts, activation * CASE WHEN clear < 1 THEN 0.03 + 0.97 * clear ^ 2 ELSE 1 END * CASE
  WHEN EXISTS { (article)-[:IN_CATEGORY]->(home WHERE home.title =~ '(?i)(.*[ /])?(countries|member states)\\b.*') }
  THEN 0.3 ELSE 1 END AS activation
ORDER BY activation DESC, article.title LIMIT 500
WITH collect({article: article, activation: activation, posts: posts, returning: likely AND size(posts) > 1}) AS active
WITH active, [each IN active WHERE each.returning] AS returning

CALL (active) {
  UNWIND active AS each
  WITH each, each.article AS article
  MATCH path = (article)-[:IN_CATEGORY]->(first WHERE NOT first.shortcut)
    (()-[:SUBCATEGORY_OF]->(parent WHERE NOT parent.shortcut)){0,2} (category)
  // Categories that sort other categories, or that hold every country or person, are nobody's interest.
  WHERE NOT category.title =~ '(?i).* by \\w+|(.*[ /])?(countries|nations|states|republics|people|men|women|humans)( (of|in) .*)?'
  // Each step passes on less, the more members the category has.
  WITH each, category, path, reduce(flow = each.activation, step IN nodes(path)[1..] |
         flow * 2 / sqrt(4 + COUNT { (step)<-[:IN_CATEGORY]-() } + 4 * COUNT { (step)<-[:SUBCATEGORY_OF]-() })) AS flow
  WITH each, category, flow, [node IN nodes(path) | node.title] AS path ORDER BY flow DESC, path
  WITH category, each, collect({flow: flow, path: path})[0] AS best
  WITH category, best.flow AS flow, best.path AS path, each.posts AS posts ORDER BY flow DESC, path
  // Without its strongest article, so that one article alone activates nothing.
  WITH category.title AS term, sum(flow) - max(flow) AS activation, collect(path) AS paths, collect(posts) AS posts
  WITH term, activation, paths, posts WHERE size(paths) > 1
  WITH {term: term, activation: activation, articles: [path IN paths | path[0]], path: paths[0], posts: posts} AS found
  ORDER BY activation DESC, term LIMIT 100
  // A category is left out where a stronger one gathers most of its first articles.
  RETURN reduce(kept = [], one IN collect(found) | CASE
    WHEN any(other IN kept WHERE 2 * size([title IN one.articles[..9] WHERE title IN other.articles]) > size(one.articles[..9]))
    THEN kept ELSE kept + one END) AS categories
}

CALL (returning, categories) {
  UNWIND returning AS each
  RETURN each.article.title AS term, each.activation AS activation, 'article' AS kind, size(each.posts) AS posts,
         [each.article.title] AS articles, [each.article.title] AS path
  UNION ALL
  UNWIND categories AS each
  WITH each, returning[0].activation AS most, COUNT { UNWIND each.posts AS some UNWIND some AS key RETURN DISTINCT key } AS posts
  WHERE posts > 1
  // No category outweighs the strongest article.
  RETURN each.term AS term, coalesce(each.activation * most / sqrt(each.activation ^ 2 + most ^ 2), each.activation) AS activation,
         'category' AS kind, posts, each.articles AS articles, each.path AS path
}
WITH collect({term: term, activation: activation, kind: kind, posts: posts, articles: articles, path: path}) AS found,
     max(activation) AS most
UNWIND found AS each
RETURN each.term AS term, round(each.activation / most, 6) AS weight, each.kind AS kind, each.posts AS posts,
       each.articles AS articles, each.path AS path
ORDER BY weight DESC, kind, term
