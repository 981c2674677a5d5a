// Which Neo4j is this? Written so that old versions can answer too.
// Returns: version

CALL dbms.components() YIELD name, versions
WHERE name = 'Neo4j Kernel'
RETURN versions[0] AS version
