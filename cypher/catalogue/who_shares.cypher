// Who shares an interest in a topic, an article or a category?
// Parameter $interest: a topic's name, or an article's or a category's title. Example: "music"
// Returns: user, weight, posts

CALL () {
  MATCH (subject:Topic {active: true, name: $interest}) RETURN subject
  UNION
  MATCH (subject:Article {title: $interest}) RETURN subject
  UNION
  MATCH (subject:Category {title: $interest}) RETURN subject
}
MATCH (user:User)-[interest:INTERESTED_IN|ACTIVATES]->(subject)
WITH user, interest ORDER BY interest.weight DESC, interest.posts DESC
WITH user, collect(interest)[0] AS strongest
RETURN user.name AS user, strongest.weight AS weight, strongest.posts AS posts
ORDER BY weight DESC, posts DESC, user
