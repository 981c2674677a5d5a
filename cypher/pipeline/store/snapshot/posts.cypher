// Read out the posts, in the notation of the bulk importer.
// Returns: key, user, id, account, time, utc_offset_min, edited, text, language, source, public, repost, location, digest

MATCH (user:User)-[:POSTED]->(post:Post)
RETURN post.key AS key,
       user.name AS user,
       post.id AS id,
       post.account AS account,
       toString(post.time) AS time,
       post.utc_offset_min AS utc_offset_min,
       toString(post.edited) AS edited,
       post.text AS text,
       post.language AS language,
       post.source AS source,
       post.public AS public,
       post.repost AS repost,
       '{latitude:' + post.location.latitude + ',longitude:' + post.location.longitude + '}' AS location,
       post.digest AS digest
