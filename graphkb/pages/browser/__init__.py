"""`browse`: Neo4j Browser with a login, a style and a guide of our own."""
