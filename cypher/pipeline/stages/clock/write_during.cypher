// Change which posts were written during some visits.
// Parameter $people: each user with, by a visit's key, the posts that leave it and those that join it. Example: [{"user": "ada", "visits": {"77b0": [[], ["9a1f"]]}}]

UNWIND $people AS person
MATCH (:User {name: person.user})-[:MADE]->(visit)
WITH visit, person.visits[visit.key] AS keys WHERE keys IS NOT NULL
CALL (visit, keys) {
  MATCH (post)-[old:DURING]->(visit) WHERE post.key IN keys[0]
  DELETE old
}
UNWIND keys[1] AS key
MATCH (post:Post {key: key})
CREATE (post)-[:DURING]->(visit)
