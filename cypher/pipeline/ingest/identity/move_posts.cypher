// Give posts to another user. One that they have already is dropped.
// Parameter $old: the user who goes. Example: "me"
// Parameter $new: the user who stays. Example: "ada"
// Parameter $rows: posts. Example: [{"old_key": "9a1f", "key": "03be", "digest": 5}]

MATCH (old:User {name: $old}), (new:User {name: $new})
UNWIND $rows AS row
CALL (old, new, row) {
  MATCH (post:Post {key: row.old_key})<-[posted:POSTED]-(old)
  OPTIONAL MATCH (twin:Post {key: row.key}) WHERE twin <> post
  SET old.posts_digest = (old.posts_digest + 1099511627776 - post.digest) % 1099511627776
  DELETE posted
  FOREACH (_ IN CASE WHEN twin IS NULL THEN [1] ELSE [] END |
    SET post.key = row.key, post.digest = row.digest,
        new.posts_digest = (coalesce(new.posts_digest, 0) + row.digest) % 1099511627776
    CREATE (new)-[:POSTED]->(post))
  FOREACH (_ IN CASE WHEN twin IS NULL THEN [] ELSE [1] END |
    SET new.posts_digest = (new.posts_digest + toInteger(twin.public AND NOT post.public)) % 1099511627776,
        twin.public = twin.public AND post.public
    DETACH DELETE post)
}
