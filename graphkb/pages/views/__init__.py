"""For each page, a function that takes its scope and returns what its template shows."""
