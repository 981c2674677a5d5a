// Create posts that are known to be new.
// Parameter $groups: posts by user. Example: [{"user": "ada", "records": [{"key": "9a1f", "time": 0, "text": "Hi", "digest": 5}]}]
// Parameter $load: the load that brings them. Example: "l3f09a7c41"
// Returns: elements

UNWIND $groups AS group
MATCH (user:User {name: group.user})
WITH user, group.records AS rows
UNWIND rows AS row
CREATE (user)-[:POSTED]->(post:Post {
  key: row.key, id: row.id, account: row.account, source: row.source,
  time: datetime({epochMillis: row.time}), utc_offset_min: row.utc_offset_min,
  edited: CASE WHEN row.edited IS NOT NULL THEN datetime({epochMillis: row.edited}) END,
  text: row.text, language: row.language, public: row.public, audience_unknown: row.audience_unknown, repost: row.repost,
  reply_to: row.reply_to, repost_of: row.repost_of, author_replied_to: row.author_replied_to,
  author_reposted: row.author_reposted, mentioned: row.mentioned, other_id: row.other_id,
  location: point({latitude: row.location[0], longitude: row.location[1]}), digest: row.digest, loads: [$load]
})
RETURN collect(elementId(post)) AS elements
