// Users' public posts that may address someone.
// Parameter $users: names. Example: ["ada"]
// Returns: user, element, second, source, text, repost, reply_to, repost_of, author_replied_to, author_reposted, mentioned

MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post:Post&Public)
WHERE post.text CONTAINS '@' OR post.text CONTAINS 'u/' OR post.text CONTAINS 'U/'
   OR coalesce(post.reply_to, post.repost_of, post.author_replied_to, post.author_reposted, post.mentioned) IS NOT NULL
RETURN user.name AS user, elementId(post) AS element, post.time.epochSeconds AS second,
       post.source AS source, coalesce(post.text, '') AS text,
       post.repost AS repost, toStringOrNull(post.reply_to) AS reply_to, toStringOrNull(post.repost_of) AS repost_of,
       toStringOrNull(post.author_replied_to) AS author_replied_to,
       toStringOrNull(post.author_reposted) AS author_reposted, toStringOrNull(post.mentioned) AS mentioned
