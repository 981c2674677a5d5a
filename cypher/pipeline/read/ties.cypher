// Whom users reply to, repost and mention, the strongest ties first.
// Parameter $users: names. Example: ["ada"]
// Returns: user, other, replies, reposts, mentions

MATCH (user:User WHERE user.name IN $users)-[tie:INTERACTS_WITH WHERE tie.replies IS NOT NULL]->(other:User)
RETURN user.name AS user, other.name AS other, tie.replies AS replies, tie.reposts AS reposts, tie.mentions AS mentions
ORDER BY user, replies + reposts + mentions DESC, other
