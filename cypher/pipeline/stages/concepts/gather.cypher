// Change which posts some of a user's themes have.
// Parameter $user: a user's name. Example: "ada"
// Parameter $changes: by a theme's context and rank, the posts that leave it and those that join it. Example: {"hashtag-time 1": [[], ["9a1f"]]}

MATCH (:User {name: $user})-[:HAS_THEME]->(theme:Theme)
WITH theme, $changes[theme.context + ' ' + theme.rank] AS keys WHERE keys IS NOT NULL
SET theme.posts = theme.posts - size(keys[0]) + size(keys[1])
WITH theme, keys
CALL (theme, keys) {
  UNWIND keys[0] AS key
  MATCH (:Post {key: key})<-[old:GATHERS]-(theme)
  DELETE old
}
UNWIND keys[1] AS key
MATCH (post:Post {key: key})
CREATE (theme)-[:GATHERS]->(post)
