// Which of a user's posts may be quoted, and have no topic but enough words to be about something?
// Parameter $user: a user's name. Example: "ada"
// Parameter $words: how many words of its own a post must have. Example: 2
// Parameter $quoted: the labels that a post needs to be quoted. Example: ["Public", "Own", "KnownAudience"]
// Returns: keys

MATCH (:User {name: $user})-[:POSTED]->(post WHERE all(label IN $quoted WHERE label IN labels(post)))
WHERE NOT (post)-[:ABOUT]->(:Topic) AND COUNT { (post)-[:USES {enriched: false}]->() } >= $words
RETURN collect(post.key) AS keys
