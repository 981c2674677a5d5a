// Whose database is this, and how much does it hold?
// Returns: homes, nodes

RETURN COLLECT { MATCH (home:Home) RETURN properties(home) } AS homes,
       COUNT { MATCH (node) } AS nodes
