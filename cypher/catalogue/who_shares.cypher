// Who shares an interest in a topic or a category?
// Parameter $interest: a topic's name or a category's title. Example: "music"
// Returns: user, weight, posts

CALL () {
  MATCH (subject:Topic {active: true, name: $interest}) RETURN subject
  UNION
  MATCH (subject:Category {title: $interest}) RETURN subject
}
MATCH (user:User)-[interest:INTERESTED_IN]->(subject)
RETURN user.name AS user, interest.weight AS weight, interest.posts AS posts
ORDER BY weight DESC, posts DESC, user
