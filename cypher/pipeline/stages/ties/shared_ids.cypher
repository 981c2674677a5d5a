// Which of these pairs of people have posts with the same id on one network, as when each numbers their own?
// Parameter $pairs: pairs of names. Example: [["ada", "ben"]]
// Returns: user, other

UNWIND $pairs AS pair
WITH pair[0] AS name, collect(pair[1]) AS others
MATCH (:User {name: name})-[:POSTED]->(own:Post WHERE own.id IS NOT NULL)
CALL (own) {
  MATCH (same:Post {id: own.id})
  WHERE same <> own AND coalesce(same.source, '') = coalesce(own.source, '')
  RETURN same
}
MATCH (same)<-[:POSTED]-(other:User WHERE other.name IN others)
RETURN DISTINCT name AS user, other.name AS other
