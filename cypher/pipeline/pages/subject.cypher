// An article or a category, and the categories above it.
// Parameter $title: its title. Example: "Jazz"
// Parameter $kind: article or category. Example: "article"
// Returns: lead, above

CALL () {
  MATCH (subject:Article {title: $title}) WHERE $kind = 'article' RETURN subject
  UNION ALL
  MATCH (subject:Category {title: $title}) WHERE $kind = 'category' RETURN subject
}
RETURN subject.text AS lead,
       COLLECT {
         MATCH (subject)-[:IN_CATEGORY|SUBCATEGORY_OF]->(above WHERE NOT coalesce(above.hidden, false))
         RETURN above.title ORDER BY above.title
       } AS above
