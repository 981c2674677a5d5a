"""Questions to the graph, answered as data frames. Nothing here writes."""
