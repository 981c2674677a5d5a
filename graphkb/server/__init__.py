"""Install, start and stop the local Neo4j."""
