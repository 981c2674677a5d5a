"""The relay: all that Neo4j Browser can reach. It is a program of its own, which starts and ends with the server."""
