"""A wiki's files into the graph."""
