// The names that a parameter of the catalogue may have. Of the wiki's titles, it gives only one that is spelled so.
// Parameter $text: what was typed. Example: "Jazz"
// Parameter $user: whose places and phrases count, or null. Example: "ada"
// Returns: kind, name

CALL () {
  MATCH (topic:Topic {active: true}) RETURN 'topic' AS kind, topic.name AS name
  UNION
  MATCH (topic:Topic WHERE topic.codebook IS NOT NULL) RETURN 'codebook' AS kind, topic.codebook AS name
  UNION
  MATCH (topic:Topic WHERE topic.codebook IS NOT NULL) RETURN 'code' AS kind, topic.name AS name
  UNION
  MATCH (:User {name: $user})-[:INTERESTED_IN]->(phrase:Phrase) RETURN 'phrase' AS kind, phrase.text AS name
  UNION
  MATCH (:User {name: $user})-[:HAS_PHRASE]->(:Phrase {text: $text}) RETURN 'phrase' AS kind, $text AS name
  UNION
  MATCH (:User {name: $user})-[:MADE]->()-[:AT]->(place)
  UNWIND ['home', 'work', place.name, place.kind, CASE WHEN place.id = $text THEN place.id END] AS name
  RETURN 'place' AS kind, name
  UNION
  MATCH (:Article {title: $text}) RETURN 'article' AS kind, $text AS name
  UNION
  MATCH (:Category {title: $text}) RETURN 'category' AS kind, $text AS name
}
WITH kind, name WHERE name IS NOT NULL
RETURN kind, name ORDER BY name
