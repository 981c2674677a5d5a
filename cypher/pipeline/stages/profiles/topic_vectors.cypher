// Every user's stored topic weights.
// Returns: user, topics

MATCH (user:User)-[interest:INTERESTED_IN]->(topic:Topic)
RETURN user.name AS user, collect([topic.name, interest.weight]) AS topics
ORDER BY user
