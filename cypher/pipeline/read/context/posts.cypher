// A user's posts in order. The copy of one on another network counts as a repost.
// Parameter $user: a user's name. Example: "ada"
// Returns: posts, as lists of key, time, offset, lat, lon, text, public, repost, detected language

MATCH (:User {name: $user})-[:POSTED]->(post)
WITH post ORDER BY post.time, post.key
RETURN collect([
  post.key, post.time.epochMillis, post.utc_offset_min, post.location.latitude, post.location.longitude, post.text,
  post.public, post.repost OR post:CrossPost, [(post)-[:WRITTEN_IN]->(language) | language.code][0]
]) AS posts
