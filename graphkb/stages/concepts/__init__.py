"""Each person's themes in a context (CSISSA)."""
