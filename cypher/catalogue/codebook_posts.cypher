// Which posts speak most clearly for a topic of a codebook, and by which words?
// Parameter $codebook: a codebook's name. Example: "tone"
// Parameter $code: one of its topics. Example: "enjoys"
// Parameter $top: how many. Default: 10
// Returns: user, id, time, text, score, words, path
// Its answer quotes posts, or their words.

MATCH (:Topic {codebook: $codebook, name: $code})<-[label:CODED]-(post:PublicOwnPost)<-[:POSTED]-(user)
WITH user, post, label ORDER BY label.score DESC, post.time, post.key LIMIT $top
RETURN user.name AS user, coalesce(post.id, post.key) AS id, post.time AS time, post.text AS text, label.score AS score,
       label.words AS words, label.path AS path
