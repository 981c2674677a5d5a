// Which articles and phrases does a user keep returning to, and which categories gather several of the articles?
// Activation spreads from those up the category graph (Kapanipathi et al., 2014).
// Parameter $user: a user's name. Example: "ada"
// Parameter $posts: the keys of the posts or items to count, each with its weight; null for their own public posts. Default: null
// Returns: term, weight, kind, posts, articles, path, first, last; scaled to a maximum of 1
// Its answer quotes posts, or their words.

MATCH (:User {name: $user})-[:POSTED|ENGAGED_WITH]->(post)
WITH DISTINCT post, CASE WHEN $posts IS NULL THEN toInteger(post:PublicOwnPost) ELSE $posts[post.key] END AS share
WHERE share > 0
MATCH (post)-[link:REFERS_TO|SAYS|BY]->(subject)
WITH subject, post, max(share * coalesce(link.weight, 1) * coalesce(link.score, 0.7)) AS worth
WITH subject, coalesce(date(post.time), post.key) AS day, avg(worth) AS worth, collect(post) AS posts
// However many posts a day has, it counts for less than three days with one each.
WITH subject, worth, posts, 3.0 * size(posts) / (size(posts) + 2) AS count
WITH subject, sum(worth * count) AS activation, collect(posts) AS days, sum(count) AS count
// Two or three mentions may be chance.
WITH subject, days, count, activation * count / (count + 2) AS activation WHERE activation > 0
WITH subject, days, activation ORDER BY activation DESC, subject.title, subject.text LIMIT 500
WITH collect({subject: subject, activation: activation, posts: COLLECT { UNWIND days AS some UNWIND some AS post RETURN post }}) AS active
WITH active, [each IN active WHERE size(each.posts) > 1 OR each.posts[0].days > 1] AS returning,
     COLLECT { MATCH (:User {name: $user})-[:CLARIFIED]->(said {action: 'hide'}) RETURN said.words } AS hidden

CALL (active, hidden) {
  UNWIND active AS each
  WITH each, each.subject AS article
  MATCH path = (article)-[:IN_CATEGORY]->(first WHERE NOT first.shortcut)
    (()-[:SUBCATEGORY_OF]->(parent WHERE NOT parent.shortcut)){0,2} (category)
  // Categories that sort other categories, or that hold every country or person, are nobody's interest.
  WHERE NOT category.title =~ '(?i).* by \\w+|(.*[ /])?(countries|nations|states|republics|people|men|women|humans)( (of|in) .*)?'
    // Nor is a section of a list of articles, whose title is the path to it.
    AND NOT EXISTS { (category)-[:SUBCATEGORY_OF]->(list) WHERE category.title STARTS WITH list.title + '/' }
    AND NOT EXISTS { (section)-[:SUBCATEGORY_OF]->(category) WHERE category.title CONTAINS '/' AND section.title STARTS WITH category.title + '/' }
  // Each step passes on less, the more members the category has.
  WITH each, category, path, reduce(flow = each.activation, step IN nodes(path)[1..] |
         flow * 2 / sqrt(4 + COUNT { (step)<-[:IN_CATEGORY]-() } + 4 * COUNT { (step)<-[:SUBCATEGORY_OF]-() })) AS flow
  WITH each, category, flow, [node IN nodes(path) | node.title] AS path ORDER BY flow DESC, path
  WITH category, each, collect({flow: flow, path: path})[0] AS best
  WITH category, best.flow AS flow, best.path AS path, each.posts AS posts ORDER BY flow DESC, path
  // Without its strongest article, so that one article alone activates nothing.
  WITH category.title AS term, sum(flow) - max(flow) AS activation, collect(path) AS paths, collect(posts) AS posts
  WITH term, activation, paths, posts WHERE size(paths) > 1 AND NOT term IN hidden
  WITH {term: term, activation: activation, articles: [path IN paths | path[0]], path: paths[0], posts: posts} AS found
  ORDER BY activation DESC, term LIMIT 100
  // A category is left out where a stronger one gathers most of its first articles.
  RETURN reduce(kept = [], one IN collect(found) | CASE
    WHEN any(other IN kept WHERE 2 * size([title IN one.articles[..9] WHERE title IN other.articles]) > size(one.articles[..9]))
    THEN kept ELSE kept + one END) AS categories
}

CALL (returning, categories) {
  UNWIND returning AS each
  WITH each, [title IN [each.subject.title] WHERE each.subject:Article] AS titles
  RETURN coalesce(titles[0], each.subject.text) AS term, each.activation AS activation,
         CASE titles WHEN [] THEN 'phrase' ELSE 'article' END AS kind, each.posts AS posts, titles AS articles, titles AS path
  UNION ALL
  UNWIND categories AS each
  WITH each, returning[0].activation AS most, COLLECT { UNWIND each.posts AS some UNWIND some AS post RETURN DISTINCT post } AS posts
  WHERE size(posts) > 1
  // No category outweighs the strongest article or phrase.
  RETURN each.term AS term, coalesce(each.activation * most / sqrt(each.activation ^ 2 + most ^ 2), each.activation) AS activation,
         'category' AS kind, posts, each.articles AS articles, each.path AS path
}
CALL (posts) {
  UNWIND posts AS post
  OPTIONAL MATCH (post)<-[done:ENGAGED_WITH]-()
  RETURN min(coalesce(post.time, done.first)) AS first, max(coalesce(post.time, done.last)) AS last
}
WITH collect({term: term, activation: activation, kind: kind, posts: size(posts), articles: articles, path: path, first: first, last: last}) AS found,
     max(activation) AS most
UNWIND found AS each
RETURN each.term AS term, round(each.activation / most, 6) AS weight, each.kind AS kind, each.posts AS posts,
       each.articles AS articles, each.path AS path, each.first AS first, each.last AS last
ORDER BY weight DESC, kind, term
