// Link users' replies to their parents, and unlink those that have none any more. Links that hold are not touched.
// Parameter $people: each user with each reply's parent, by element id. Example: [{"user": "ada", "parents": {"4:7a1c:12": "4:7a1c:9"}}]

UNWIND $people AS person
CALL (person) {
  MATCH (:User {name: person.user})-[:POSTED]->(reply)-[old:REPLIES_TO WHERE old.after_s IS NOT NULL]->(parent)
  WHERE coalesce(person.parents[elementId(reply)], '') <> elementId(parent)
     OR old.after_s <> reply.time.epochSeconds - parent.time.epochSeconds
  DELETE old
}
WITH person.parents AS parents
UNWIND keys(parents) AS element
MATCH (reply WHERE elementId(reply) = element)
MATCH (parent WHERE elementId(parent) = parents[element])
MERGE (reply)-[:REPLIES_TO {after_s: reply.time.epochSeconds - parent.time.epochSeconds}]->(parent)
