// Which articles might a user want to read? A walk starts at the articles that interest them, goes up to a category and
// comes down at another article. Those that they have written about or seen are left out.
// Parameter $user: a user's name. Example: "ada"
// Parameter $interests: articles' titles, each with its weight; null for their stored interests. Default: null
// Parameter $top: how many articles. Default: 20
// Returns: title, score, interest, path, opening, popularity

MATCH (user:User {name: $user})
WITH COLLECT { MATCH (user)-[:POSTED|ENGAGED_WITH]->()-[:REFERS_TO]->(article) RETURN DISTINCT article } AS known,
     COLLECT {
       MATCH (user WHERE $interests IS NULL)-[interest:INTERESTED_IN]->(article:Article)
       RETURN {article: article, weight: interest.weight} AS start
       UNION ALL
       UNWIND keys(coalesce($interests, {})) AS title
       MATCH (article:Article {title: title})
       RETURN {article: article, weight: $interests[title]} AS start
     } AS starts
UNWIND starts AS start
WITH known, start.article AS interest, start.weight AS weight
MATCH (interest)-[:IN_CATEGORY]->(category WHERE NOT category.shortcut)
WITH known, interest, weight, category, COUNT { (category)<-[:IN_CATEGORY]-() } AS members WHERE members <= 400
// Each step passes on less, the more members the category has. A category is walked once, whatever leads to it.
WITH known, category, interest, sqrt(weight) / sqrt(members + 4) AS flow ORDER BY flow DESC, interest.title
WITH known, category, collect(interest.title)[0] AS interest, max(flow) + 0.5 * (sum(flow) - max(flow)) AS flow
MATCH (category)<-[:IN_CATEGORY]-(article WHERE NOT coalesce(article.disambiguation, false))
WITH known, article, category, interest, flow ORDER BY flow DESC, category.title
WITH known, article, collect([interest, category.title])[0] AS way, sum(flow) AS flow
// A longer article has more to read, and one that many link to is more likely to matter.
WITH known, article, way, flow * log(2 + coalesce(article.popularity, 0)) * sqrt(size(left(coalesce(article.text, ''), 600)) + 20) AS score
ORDER BY score DESC, article.title LIMIT 5000
WITH article, way, score WHERE NOT article IN known AND NOT article.title =~ '(?i)lists? of .*'
// So that one interest does not fill the list, each further article of it counts for less.
WITH way[0] AS interest, collect({article: article, way: way, score: score}) AS found
UNWIND range(0, size(found) - 1) AS rank
WITH interest, found[rank] AS each, found[rank].score / sqrt(rank + 1) AS score
RETURN each.article.title AS title, round(score, 6) AS score, interest, each.way + each.article.title AS path,
       left(each.article.text, 300) AS opening, coalesce(each.article.popularity, 0) AS popularity
ORDER BY score DESC, title LIMIT $top
