// Replace a user's themes.
// Parameter $user: a user's name. Example: "ada"
// Parameter $themes: themes. Example: [{"context": "hashtag-time", "rank": 1, "name": "Jazz", "posts": 9, "hours": ["19-23"], "words": [["trio", 1.0]], "entities": [["hashtag:#jazz", 1.0]], "examples": ["9a1f"], "members": ["9a1f"]}]

MATCH (user:User {name: $user})
CALL (user) {
  MATCH (user)-[:HAS_THEME]->(old:Theme WHERE old.context IS NOT NULL)
  DETACH DELETE old
}
UNWIND $themes AS row
CREATE (user)-[:HAS_THEME]->(theme:Theme)
SET theme = row {.context, .rank, .name, .posts, .hours}
FOREACH (pair IN row.words |
  MERGE (word:Word {text: pair[0]})
  CREATE (theme)-[:INCLUDES {weight: pair[1]}]->(word))
WITH theme, row
CALL (theme, row) {
  UNWIND row.entities AS pair
  MATCH (entity:Entity {key: pair[0]})
  CREATE (theme)-[:INCLUDES {weight: pair[1]}]->(entity)
}
CALL (theme, row) {
  UNWIND row.members AS key
  MATCH (post:Post {key: key})
  CREATE (theme)-[:GATHERS]->(post)
}
UNWIND row.examples AS key
MATCH (post:Post {key: key})
CREATE (theme)-[:EXAMPLE]->(post)
