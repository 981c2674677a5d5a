"""When, on its author's clock, and where each post was written."""
