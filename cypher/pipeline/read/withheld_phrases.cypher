// Which of some users' phrases may be spelled as only posts that cannot be shown have them?
// Parameter $users: names. Example: ["ada"]
// Parameter $readable: the labels that a post needs for its text to be shown. Example: ["Public", "KnownAudience"]
// Returns: user, phrases

MATCH (user:User WHERE user.name IN $users)-[:HAS_PHRASE]->(phrase)<-[link:SAYS]-(post)
WITH user, phrase, link, post, all(label IN $readable WHERE label IN labels(post)) AS shown
WITH user, phrase, min(shown) AS all_shown,
     max(shown AND toLower(substring(post.text, link.start, link.end - link.start)) = toLower(ltrim(phrase.text, '#'))) AS spelled
WHERE NOT (all_shown OR spelled)
RETURN user.name AS user, collect(phrase.text) AS phrases
