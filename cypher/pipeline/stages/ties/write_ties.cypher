// Replace users' ties, and the links from the posts that make them. One that goes on is kept, with whatever an analyst has added to it.
// Parameter $people: each user with their ties. Example: [{"user": "ada", "ties": [{"other": "ben", "posts": [["4:7a1c:12", "reply"]]}]}]

UNWIND $people AS person
MATCH (user:User {name: person.user})
CALL (user, person) {
  MATCH (user)-[old:INTERACTS_WITH WHERE old.replies IS NOT NULL]->(other:User)
  WHERE none(tie IN person.ties WHERE tie.other = other.name)
  DELETE old
}
CALL (user, person) {
  MATCH (user)-[:POSTED]->(post)-[old:ADDRESSES WHERE old.kind IS NOT NULL]->(other:User)
  WHERE none(tie IN person.ties WHERE tie.other = other.name AND [elementId(post), old.kind] IN tie.posts)
  DELETE old
}
UNWIND person.ties AS tie
MATCH (other:User {name: tie.other})
CALL (tie, other) {
  UNWIND tie.posts AS each
  MATCH (post WHERE elementId(post) = each[0])
  MERGE (post)-[:ADDRESSES {kind: each[1]}]->(other)
}
WITH user, other, [kind IN ['reply', 'repost', 'mention'] | size([each IN tie.posts WHERE each[1] = kind])] AS counts
OPTIONAL MATCH (user)-[old:INTERACTS_WITH WHERE old.replies IS NOT NULL]->(other)
FOREACH (_ IN CASE WHEN old IS NULL THEN [1] ELSE [] END |
  CREATE (user)-[:INTERACTS_WITH {replies: counts[0], reposts: counts[1], mentions: counts[2]}]->(other))
SET old += {replies: counts[0], reposts: counts[1], mentions: counts[2]}
