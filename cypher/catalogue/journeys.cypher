// Where does a user go next from each place?
// Parameter $user: a user's name. Example: "ada"
// Returns: origin, destination, count

MATCH (:User {name: $user})-[:MADE]->()-[:AT]->(place)
WITH DISTINCT place
MATCH (place)-[next:NEXT]->(other)
RETURN place.caption AS origin, other.caption AS destination,
       next.count AS count
ORDER BY count DESC, origin, destination
