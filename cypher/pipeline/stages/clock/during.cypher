// Which posts are linked to which visits, for those of some users who have visits?
// Parameter $users: names. Example: ["ada"]
// Returns: user, during, as pairs of a visit's key and a post's

UNWIND $users AS name
MATCH (user:User {name: name}) WHERE (user)-[:MADE]->()
RETURN name AS user, [(user)-[:MADE]->(visit)<-[:DURING]-(post:Post) | [visit.key, post.key]] AS during
