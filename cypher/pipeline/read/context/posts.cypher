// A user's posts in order.
// Parameter $user: a user's name. Example: "ada"
// Returns: posts, as lists of key, time, offset, lat, lon, text, whether it is Public, Own and of a KnownAudience, detected language

MATCH (:User {name: $user})-[:POSTED]->(post)
WITH post ORDER BY post.time, post.key
RETURN collect([
  post.key, post.time.epochMillis, post.utc_offset_min, post.location.latitude, post.location.longitude, post.text,
  post:Public, post:Own, post:KnownAudience, [(post)-[:WRITTEN_IN]->(language) | language.code][0]
]) AS posts
