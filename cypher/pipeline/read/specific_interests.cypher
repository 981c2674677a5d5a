// Users' stored articles and the categories that gather them, the strongest first.
// Parameter $users: names. Example: ["ada"]
// Parameter $top: how many for each user. Example: 25
// Returns: user, term, weight, kind, posts, articles

MATCH (user:User WHERE user.name IN $users)
CALL (user) {
  MATCH (user)-[interest:INTERESTED_IN|ACTIVATES]->(subject WHERE subject:Article OR interest:ACTIVATES)
  WHERE interest.weight IS NOT NULL
  RETURN interest, subject, CASE WHEN subject:Article THEN 'article' ELSE 'category' END AS kind
  ORDER BY interest.weight DESC, kind, subject.title LIMIT $top
}
RETURN user.name AS user, subject.title AS term, interest.weight AS weight, kind, interest.posts AS posts,
       coalesce(interest.articles, [subject.title]) AS articles
ORDER BY user, weight DESC, kind, term
