// Who cares about what? Everyone with their three strongest topics, as a picture.
// Returns: user, interest, topic

MATCH (user:User)
CALL (user) {
  MATCH (user)-[interest:INTERESTED_IN]->(topic:Topic)
  RETURN interest, topic ORDER BY interest.weight DESC LIMIT 3
}
RETURN user, interest, topic
ORDER BY user.name, interest.weight DESC LIMIT 200
