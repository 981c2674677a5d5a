// How does a topic trend? Its public posts and their authors in each month.
// Parameter $topic: a topic's name. Example: "music"
// Returns: month, posts, authors

MATCH (:Topic {active: true, name: $topic})<-[:ABOUT]-(post:PublicOwnPost)<-[:POSTED]-(user)
RETURN date.truncate('month', post.time) AS month, count(*) AS posts, count(DISTINCT user) AS authors
ORDER BY month
