// A user's posts in order, with their topics.
// Parameter $user: a user's name. Example: "ada"
// Parameter $readable: the labels that a post needs for its text to be shown. Example: ["Public", "KnownAudience"]
// Parameter $codebook: a codebook's name; null for the main set. Default: null
// Parameter $keys: the posts that are wanted; null for all. Default: null
// Returns: id, user, time, utc_offset_min, text, repost, public, language, source, lat, lon, audience_unknown, reply_to, repost_of, author_replied_to, author_reposted, topics

MATCH (:User {name: $user})-[:POSTED]->(post WHERE all(label IN $readable WHERE label IN labels(post)))
WHERE $keys IS NULL OR post.key IN $keys
RETURN coalesce(post.id, post.key) AS id, $user AS user, post.time.epochMillis AS time,
       post.utc_offset_min AS utc_offset_min, post.text AS text, post.repost AS repost, post.public AS public,
       coalesce([(post)-[:WRITTEN_IN]->(language) | language.code][0], post.language) AS language,
       post.source AS source, post.location.latitude AS lat, post.location.longitude AS lon,
       coalesce(post.audience_unknown, false) AS audience_unknown,
       toStringOrNull(post.reply_to) AS reply_to, toStringOrNull(post.repost_of) AS repost_of,
       toStringOrNull(post.author_replied_to) AS author_replied_to, toStringOrNull(post.author_reposted) AS author_reposted,
       COLLECT {
         MATCH (post)-[about:ABOUT|CODED]->(topic WHERE coalesce(topic.set = $codebook, about:ABOUT))
         OPTIONAL MATCH (post)-[:MATCHES {topic: topic.name}]->(evidence) WHERE about:ABOUT
         RETURN {topic: topic.name, score: about.score, evidence: coalesce(evidence.title, about.path[0]),
                 words: about.words}
         ORDER BY about.rank
       } AS topics
ORDER BY post.time, post.key
