"""`evaluate` and `study`: scores against labels, and the papers' experiments."""
