// Can this full-text index be used?
// Parameter $name: its name. Example: "news_text"
// Returns: ready

SHOW FULLTEXT INDEXES YIELD name, state
WHERE name = $name AND state = 'ONLINE'
RETURN count(*) > 0 AS ready
