// Move a user's check-ins, accounts and corrections to another, and delete the user.
// Parameter $old: the user who goes. Example: "ada l"
// Parameter $new: the user who stays. Example: "ada"
// Parameter $checkins: each check-in's old and new key. Example: [["77b0", "12fe"]]
// Parameter $remember: whether later files with the old name go to the new user. Example: true

MATCH (old:User {name: $old}), (new:User {name: $new})
CALL (old, new) {
  UNWIND $checkins AS keys
  MATCH (checkin:CheckIn {key: keys[0]})
  WITH new, keys, checkin, EXISTS { (:CheckIn {key: keys[1]}) } AS known
  FOREACH (_ IN CASE WHEN known THEN [1] ELSE [] END | DETACH DELETE checkin)
  FOREACH (_ IN CASE WHEN known THEN [] ELSE [1] END | SET checkin.key = keys[1] CREATE (new)-[:CHECKED_IN]->(checkin))
}
FOREACH (_ IN CASE WHEN old.checkins_digest IS NULL THEN [] ELSE [1] END |
  SET new.checkins_digest = (coalesce(new.checkins_digest, 0) + old.checkins_digest) % 1099511627776)
FOREACH (account IN [(old)-[:HAS_ACCOUNT]->(each) | each] | CREATE (new)-[:HAS_ACCOUNT]->(account))
FOREACH (correction IN [(old)-[:CORRECTED]->(each) | each] | CREATE (new)-[:CORRECTED]->(correction))
FOREACH (_ IN CASE WHEN old.corrections_digest IS NULL THEN [] ELSE [1] END |
  SET new.corrections_digest = coalesce(new.corrections_digest, 0) + old.corrections_digest)
FOREACH (_ IN CASE WHEN $remember THEN [1] ELSE [] END |
  CREATE (new)-[:HAS_ACCOUNT]->(:Account {key: 'former name:' + $old, source: 'former name', id: $old}))
DETACH DELETE old
