// Which of some users' phrases may be spelled as only posts that cannot be shown have them?
// Parameter $users: names. Example: ["ada"]
// Parameter $readable: the labels that a post needs for its text to be shown. Example: ["Public", "KnownAudience"]
// Returns: user, phrases

MATCH (user:User WHERE user.name IN $users)-[:POSTED|ENGAGED_WITH]->(hidden)
WHERE NOT all(label IN $readable WHERE label IN labels(hidden))
WITH DISTINCT user, hidden
MATCH (hidden)-[:SAYS]->(phrase)<-[:HAS_PHRASE]-(user)
WITH DISTINCT user, phrase
WHERE NOT EXISTS {
  (phrase)<-[link:SAYS]-(post)
  WHERE all(label IN $readable WHERE label IN labels(post))
    AND toLower(substring(post.text, link.start, link.end - link.start)) = toLower(ltrim(phrase.text, '#'))
}
RETURN user.name AS user, collect(phrase.text) AS phrases
