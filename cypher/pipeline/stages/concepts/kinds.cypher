// Which of these names are a wiki's articles about a person, an organisation or a location?
// A category says what its members are by its head noun: "Football clubs in Italy" holds clubs. An article has the kind
// that its nearest such categories agree on most. Only people are sought further up, where "Pianists" are people.
// Parameter $names: as written in posts. Example: ["Miles Davis"]
// Returns: written, title, kind

UNWIND $names AS written
OPTIONAL MATCH (redirect:Redirect {title: written})
MATCH (article:Article {title: coalesce(redirect.target, written)})
CALL (article) {
  MATCH path = (article)-[:IN_CATEGORY]->() (()-[:SUBCATEGORY_OF]->(parent WHERE NOT parent.hidden)){0,3} (category)
  // A category that is named after one thing, such as "The Beatles", is about it and not a kind of anything.
  WHERE all(each IN nodes(path)[1..] WHERE each.title =~ '(?i)(.*(s|people|men)|.*(s|people|men) (of|in|by|from|based|established|with|who|at|on) .*)')
  WITH length(path) AS steps,
       reduce(head = toLower(category.title), word IN [' of ', ' in ', ' by ', ' from ', ' based ', ' established ', ' with '] |
              split(head, word)[0]) AS head
  WITH steps, CASE
    WHEN head =~ '(.* )?(people|births|deaths|sportspeople|actors|singers|musicians|writers|politicians|players|scientists)'
      THEN 'person'
    WHEN steps > 2 THEN null
    WHEN head =~ '(.* )?(organi[sz]ations|companies|clubs|teams|parties|bands|universities|institutes|agencies|airlines|banks|newspapers|broadcasters|manufacturers|musical groups)'
      THEN 'organisation'
    WHEN head =~ '(.* )?(cities|towns|villages|settlements|countries|capitals|counties|provinces|regions|islands|rivers|mountains|lakes|airports|stadiums|halls)'
      THEN 'location'
  END AS kind
  WHERE kind IS NOT NULL
  WITH kind, min(steps) AS steps, count(*) AS votes
  RETURN kind ORDER BY steps, votes DESC, kind LIMIT 1
}
RETURN written, article.title AS title, kind
