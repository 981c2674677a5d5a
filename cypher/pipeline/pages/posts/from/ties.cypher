// Start with the public posts that address some users, or those whom they address.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users)-[:INTERACTS_WITH]->{0,1}(addressed:User)
WITH DISTINCT addressed
MATCH (addressed)<-[:ADDRESSES]-(post:Post&Public)
WITH DISTINCT post, 0 AS score
