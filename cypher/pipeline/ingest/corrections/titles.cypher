// The shortest titles of articles that start in each of these ways.
// Parameter $starts: how a title may start. Example: ["mercury", "Mercury"]
// Returns: titles

UNWIND $starts AS start
CALL (start) {
  MATCH (article:Article WHERE article.title STARTS WITH start AND start <> '')
  RETURN article.title AS title ORDER BY size(title), title LIMIT 30
}
RETURN collect(DISTINCT title) AS titles
