"""Plain tables (CSV, JSON Lines, JSON arrays) as people save them."""
