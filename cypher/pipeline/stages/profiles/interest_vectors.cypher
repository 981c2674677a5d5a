// Every user's stored weights of topics, and of articles, phrases and gathering categories.
// Returns: user, topics, interests

MATCH (user:User)
RETURN user.name AS user,
       [(user)-[interest:INTERESTED_IN]->(topic:Topic) | [topic.name, interest.weight]] AS topics,
       [(user)-[interest:INTERESTED_IN|ACTIVATES]->(subject WHERE subject:Article|Phrase OR interest:ACTIVATES)
        WHERE interest.weight IS NOT NULL | [coalesce(subject.title, subject.text), interest.weight]] AS interests
ORDER BY user
