// Which of a user's posts have no topic, and enough words to be about something?
// Parameter $user: a user's name. Example: "ada"
// Parameter $words: how many words of its own a post must have. Example: 2
// Returns: keys

MATCH (:User {name: $user})-[:POSTED]->(post)
WHERE NOT (post)-[:ABOUT]->(:Topic) AND COUNT { (post)-[:USES {enriched: false}]->() } >= $words
RETURN collect(post.key) AS keys
