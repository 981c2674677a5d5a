// Store a correction of a user's words or interests. They are numbered, since a later one wins.
// Parameter $user: a user's name. Example: "ada"
// Parameter $key: the correction's key. Example: "c7d1"
// Parameter $action: link, hide or join. Example: "link"
// Parameter $words: the words, or the interest. Example: "Mercury"
// Parameter $meaning: the article that they mean or the interest that they join, or null. Example: "Mercury (planet)"

MATCH (user:User {name: $user})
WITH user, coalesce(COLLECT { MATCH (user)-[:CORRECTED|CLARIFIED]->(earlier) RETURN max(earlier.number) }[0], 0) + 1 AS number
MERGE (user)-[:CLARIFIED]->(said:Clarification {key: $key})
SET said.action = $action, said.words = $words, said.meaning = $meaning, said.number = number
