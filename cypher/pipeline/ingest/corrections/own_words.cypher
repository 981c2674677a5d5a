// The words in users' corrections that are their own, and no page's title. Each comes after its correction's key.
// Parameter $users: names. Example: ["ada"]
// Returns: user, said

MATCH (user:User WHERE user.name IN $users)-[:CLARIFIED]->(said)
UNWIND [said.words, said.meaning] AS words
WITH user, said, words
WHERE words IS NOT NULL AND NOT EXISTS { (:Article {title: words}) } AND NOT EXISTS { (:Category {title: words}) }
RETURN user.name AS user, collect([said.key, words]) AS said
