// Which of these posts are stored, and which of those differ?
// Parameter $posts: pairs of key and digest. Example: [["9a1f", 5]]
// Returns: keys, different

UNWIND $posts AS pair
MATCH (post:Post {key: pair[0]})
RETURN collect(pair[0]) AS keys,
       collect(CASE WHEN post.digest <> pair[1]
         THEN post {.key, .text, .public, .repost, .digest, edited: post.edited.epochMillis}
       END) AS different
