// Record what a user's results of one stage were worked out from.
// Parameter $user: a user's name. Example: "ada"
// Parameter $stage: the stage. Example: "topics"
// Parameter $settings: its settings, as JSON. Example: "{}"
// Parameter $input_hash: a hash of its inputs. Example: "c41d"

MATCH (user:User {name: $user})
MERGE (user)-[:ANALYSED]->(analysis:Analysis {stage: $stage})
SET analysis.settings = $settings, analysis.input_hash = $input_hash
