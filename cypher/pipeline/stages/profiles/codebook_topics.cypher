// As `user_topics` in the catalogue, for a codebook.
// Parameter $user: a user's name. Example: "ada"
// Parameter $codebook: a codebook's name. Example: "tone"
// Parameter $posts: the keys of the posts to count, each with its weight. Example: {"9a1f": 1}
// Returns: term, weight; scaled to a maximum of 1

MATCH (:User {name: $user})-[:POSTED|ENGAGED_WITH]->(post WHERE $posts[post.key] > 0)
WITH DISTINCT post
MATCH (post)-[label:CODED]->(topic {codebook: $codebook})
WITH topic, sum($posts[post.key] * label.score) AS score
WITH collect({term: topic.name, score: score}) AS scored, max(score) AS most
UNWIND scored AS each
RETURN each.term AS term, round(each.score / most, 6) AS weight
ORDER BY weight DESC, term
