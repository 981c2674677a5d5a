// Every user's stored weights of topics, and of articles and the categories that gather them.
// Returns: user, topics, interests

MATCH (user:User)
RETURN user.name AS user,
       [(user)-[interest:INTERESTED_IN]->(topic:Topic) | [topic.name, interest.weight]] AS topics,
       [(user)-[interest:INTERESTED_IN|ACTIVATES]->(subject WHERE subject:Article OR interest:ACTIVATES)
        WHERE interest.weight IS NOT NULL | [subject.title, interest.weight]] AS interests
ORDER BY user
