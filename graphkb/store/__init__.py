"""The graph, and the files beside it."""
