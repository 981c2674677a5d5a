// Record the networks on which users have posts without an account, so that their posts need not be read for it again.
// Parameter $people: each user with those. Example: [{"user": "ada", "no_account": ["blog"]}]

UNWIND $people AS person
MATCH (:User {name: person.user})-[:ANALYSED]->(analysis:Analysis {stage: 'ties'})
SET analysis.no_account = person.no_account
