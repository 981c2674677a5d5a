// Which wiki does this home hold, if any?
// Returns: wiki

OPTIONAL MATCH (wiki:Wiki)
RETURN properties(wiki) AS wiki
