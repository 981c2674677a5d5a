// Create posts that are known to be new. A user's digest is the sum of their posts'.
// Parameter $users: posts by user. Example: [{"name": "ada", "rows": [{"key": "9a1f", "time": 0, "text": "Hi", "digest": 5}]}]

UNWIND $users AS group
MERGE (user:User {name: group.name})
SET user.posts_digest =
  reduce(sum = coalesce(user.posts_digest, 0), row IN group.rows | (sum + row.digest) % 1099511627776)
WITH user, group.rows AS rows
UNWIND rows AS row
CREATE (user)-[:POSTED]->(:Post {
  key: row.key, id: row.id, account: row.account, source: row.source,
  time: datetime({epochMillis: row.time}), utc_offset_min: row.utc_offset_min,
  edited: CASE WHEN row.edited IS NOT NULL THEN datetime({epochMillis: row.edited}) END,
  text: row.text, language: row.language, public: row.public, repost: row.repost,
  location: point({latitude: row.lat, longitude: row.lon}), digest: row.digest
})
