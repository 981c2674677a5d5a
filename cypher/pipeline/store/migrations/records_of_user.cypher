// Put a user's records into their migrated load. Facebook's exports never said who could see a post.
// Parameter $user: a user's name. Example: "ada"
// Parameter $load: the load's id. Example: "l3f09a7c41"

MATCH (:User {name: $user})-[:POSTED|CHECKED_IN|HAS_ACCOUNT]->(record:Post|CheckIn|Account)
WHERE record.key IS NOT NULL AND record.loads IS NULL AND NOT record.key STARTS WITH 'former name:'
CALL (record) {
  SET record.loads = [$load]
  WITH record WHERE record:Post AND record.source = 'facebook' AND record.id STARTS WITH 'facebook-'
  SET record.audience_unknown = true
} IN TRANSACTIONS OF 10000 ROWS
