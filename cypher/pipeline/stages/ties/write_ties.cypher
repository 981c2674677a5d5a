// Replace users' ties. One that goes on is kept, with whatever an analyst has added to it.
// Parameter $people: each user with their ties. Example: [{"user": "ada", "ties": [{"other": "ben", "replies": 2, "reposts": 0, "mentions": 1}]}]

UNWIND $people AS person
MATCH (user:User {name: person.user})
CALL (user, person) {
  MATCH (user)-[old:INTERACTS_WITH WHERE old.replies IS NOT NULL]->(other:User)
  WHERE none(tie IN person.ties WHERE tie.other = other.name)
  DELETE old
}
UNWIND person.ties AS tie
MATCH (other:User {name: tie.other})
OPTIONAL MATCH (user)-[old:INTERACTS_WITH WHERE old.replies IS NOT NULL]->(other)
FOREACH (_ IN CASE WHEN old IS NULL THEN [1] ELSE [] END |
  CREATE (user)-[:INTERACTS_WITH {replies: tie.replies, reposts: tie.reposts, mentions: tie.mentions}]->(other))
SET old += tie {.replies, .reposts, .mentions}
