// Users' stored topics or the categories of their labels, the strongest first.
// Parameter $users: names. Example: ["ada"]
// Parameter $layer: "Topic" or "Category". Example: "Topic"
// Returns: user, term, weight, posts

MATCH (user:User WHERE user.name IN $users)-[interest:INTERESTED_IN]->(subject WHERE $layer IN labels(subject))
RETURN user.name AS user, coalesce(subject.name, subject.title) AS term, interest.weight AS weight,
       interest.posts AS posts
ORDER BY user, weight DESC, term
