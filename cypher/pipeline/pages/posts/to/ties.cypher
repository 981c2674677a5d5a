// Count them by who addresses whom, the strongest ties first.
// Parameter $users: names. Example: ["ada"]
// Parameter $among: the only users who may be named, or null for all. Example: null
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, user, other, replies, reposts, mentions

MATCH (user:User)-[:POSTED]->(post)-[tie:ADDRESSES]->(other:User)
WITH user.name AS user, other.name AS other, collect(tie.kind) AS kinds
WHERE (user IN $users OR other IN $users) AND ($among IS NULL OR user IN $among AND other IN $among)
WITH user, other, kinds ORDER BY size(kinds) DESC, user, other
WITH collect({user: user, other: other, kinds: kinds}) AS ties
UNWIND ties[$skip..$skip + $limit] AS tie
RETURN size(ties) AS total, tie.user AS user, tie.other AS other,
       size([kind IN tie.kinds WHERE kind = 'reply']) AS replies,
       size([kind IN tie.kinds WHERE kind = 'repost']) AS reposts,
       size([kind IN tie.kinds WHERE kind = 'mention']) AS mentions
