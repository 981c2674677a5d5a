"""Maps, from which places take their names."""
