// Drop GDS projections, if they exist.
// Parameter $names: their names. Example: ["graphkb-1"]
// Returns: dropped

UNWIND $names AS name
CALL gds.graph.drop(name, false) YIELD graphName
RETURN count(graphName) AS dropped
