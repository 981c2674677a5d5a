// What tells the kind of each of these articles? Its lead, its categories, and the kinds of people above those.
// Parameter $titles: articles. Example: ["Miles Davis"]
// Returns: title, wikidata, lead, categories, above

MATCH (article:Article WHERE article.title IN $titles)
RETURN article.title AS title, article.wikidata AS wikidata, left(article.text, 400) AS lead,
       [(article)-[:IN_CATEGORY]->(category WHERE NOT category.hidden) | category.title] AS categories,
       COLLECT {
         MATCH path = (article)-[:IN_CATEGORY]->() (()-[:SUBCATEGORY_OF]->(parent WHERE NOT parent.hidden)){1,2} (top)
         // A category that is named after one thing, such as "Liverpool", is about it and not a kind of anything.
         WHERE all(each IN nodes(path)[1..] WHERE each.title =~ '(?i).*(s|people|men)( (of|in|by|from|based|with|who|at|on) .*)?')
         RETURN DISTINCT top.title
       } AS above
