// Start with the public posts that reply to someone, repost or mention them.
// Parameter $other: another's. Example: "ben"
// Parameter $tie: reply, repost or mention, or null for all. Example: "reply"

MATCH (:User {name: $other})<-[tie:ADDRESSES WHERE tie.kind = coalesce($tie, tie.kind)]-(post:Post&Public)
WITH DISTINCT post, 0 AS score
