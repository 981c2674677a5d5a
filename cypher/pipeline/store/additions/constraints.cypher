// Every constraint, with the statement that creates it.
// Returns: name, statement

SHOW CONSTRAINTS YIELD name, createStatement
RETURN name, createStatement AS statement
