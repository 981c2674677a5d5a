// Which hashtags, people, organisations, locations, mentions or links does a user write about most?
// Parameter $user: a user's name. Example: "ada"
// Parameter $kind: "hashtag", "person", "organisation", "location", "mention" or "link". Default: "hashtag"
// Returns: name, posts
// Its answer quotes posts, or their words.

MATCH (:User {name: $user})-[:POSTED]->(:PublicOwnPost)-[:MENTIONS]->(entity {kind: $kind})
RETURN entity.name AS name, count(*) AS posts
ORDER BY posts DESC, name
