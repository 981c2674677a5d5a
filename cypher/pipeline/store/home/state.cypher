// Whose database is this, and how much does it hold?
// Returns: homes, nodes

RETURN COLLECT { MATCH (home:Home WHERE home.schema_version IS NOT NULL) RETURN properties(home) } AS homes,
       COUNT { MATCH (node) } AS nodes
