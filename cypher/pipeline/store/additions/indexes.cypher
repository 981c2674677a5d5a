// Every index that is no part of a constraint or of Neo4j itself, with the statement that creates it.
// Returns: name, statement

SHOW INDEXES YIELD name, type, owningConstraint, createStatement
WHERE type <> 'LOOKUP' AND owningConstraint IS NULL
RETURN name, createStatement AS statement
