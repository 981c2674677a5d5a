// Record that the constraints and indexes are in place. A rebuilt database lacks this mark.

MATCH (home:Home)
SET home.indexed = true
