"""Which stages are stale, and running them."""
