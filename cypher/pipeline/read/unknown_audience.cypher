// Which of these users have posts whose export does not say who could see them, and how many?
// Parameter $users: names. Example: ["ada"]
// Parameter $labels: count only the posts that have these. Example: ["Public", "Own"]
// Returns: user, posts

MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post:!KnownAudience)
WHERE all(label IN $labels WHERE label IN labels(post))
RETURN user.name AS user, count(*) AS posts
