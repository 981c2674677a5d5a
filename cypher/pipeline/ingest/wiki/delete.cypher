// Delete the wiki. Its record goes last, so that an interrupted deletion is not taken for an empty home.
// A page that an analyst has added to is kept without its text and links, and a later wiki's page of that title takes it up.
// Parameter $nodes: graphkb's own nodes, by label. Example: {"Article": {"properties": {"title": "STRING"}}}
// Parameter $links: graphkb's own relationships, by type. Example: {"MATCHES": {"derived": true}}

MATCH (page:Article|Category WHERE page.title IS NOT NULL)-[link:IN_CATEGORY|SUBCATEGORY_OF]->()
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
WITH count(*) AS done
MATCH (page:Article|Category|Redirect|Alias WHERE page.title IS NOT NULL AND (NOT page:Alias OR page.key IS NOT NULL))
CALL (page) {
  WITH page, size(labels(page)) > 1 OR any(key IN keys(page) WHERE $nodes[labels(page)[0]].properties[key] IS NULL)
         OR EXISTS { (page)-[link WHERE NOT coalesce($links[type(link)].derived, false)]-() } AS added_to
  REMOVE page.text, page.popularity, page.wikidata, page.disambiguation, page.hidden, page.shortcut, page.target,
         page.weight
  WITH page WHERE NOT added_to
  DETACH DELETE page
} IN TRANSACTIONS OF 5000 ROWS
WITH count(*) AS done
MATCH (wiki:Wiki)
DETACH DELETE wiki
