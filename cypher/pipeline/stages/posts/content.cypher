// What some posts say.
// Parameter $keys: their keys. Example: ["9a1f"]
// Returns: posts, as lists of key, time in milliseconds, offset, lat, lon, text and stated language

UNWIND $keys AS key
MATCH (post:Post {key: key})
RETURN collect([
  key, post.time.epochMillis, post.utc_offset_min, post.location.latitude, post.location.longitude,
  coalesce(toStringOrNull(post.text), ''), toStringOrNull(post.language)
]) AS posts
