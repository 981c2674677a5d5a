// The titles of some articles that start in one of these ways, the shortest first.
// Parameter $starts: how a title may start. Example: ["mercury", "Mercury"]
// Returns: titles

UNWIND $starts AS start
MATCH (article:Article WHERE article.title STARTS WITH start AND start <> '')
WITH DISTINCT article.title AS title ORDER BY size(title), title LIMIT 50
RETURN collect(title) AS titles
