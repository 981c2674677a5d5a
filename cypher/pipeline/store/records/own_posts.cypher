// A user's posts that count, or would if they were no copies, in order. One whose network is not known is no copy.
// Parameter $user: a user's name. Example: "ada"
// Returns: element, second, source, text, public, audience_unknown, marked

MATCH (:User {name: $user})-[:POSTED]->(post:PublicOwnPost|CrossPost)
RETURN elementId(post) AS element, post.time.epochSeconds AS second, post.source AS source, coalesce(post.text, '') AS text,
       post:Public AND post.source IS NOT NULL AS public, NOT post:KnownAudience AS audience_unknown, post:CrossPost AS marked
ORDER BY second, source, text
