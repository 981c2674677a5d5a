// Some of a user's posts, with what their keys and digests cover.
// Parameter $user: a user's name. Example: "me"
// Parameter $most: how many. Example: 1000
// Returns: key, id, account, time, text, public, repost

MATCH (:User {name: $user})-[:POSTED]->(post)
RETURN post.key AS key, post.id AS id, post.account AS account, post.time.epochMillis AS time, post.text AS text,
       post.public AS public, post.repost AS repost
LIMIT $most
