// Does the server have the procedures of Graph Data Science that the queries call?
// Returns: gds

SHOW PROCEDURES YIELD name
WHERE name IN ['gds.betweenness.stream', 'gds.wcc.stream', 'gds.graph.drop']
RETURN count(*) = 3 AS gds
