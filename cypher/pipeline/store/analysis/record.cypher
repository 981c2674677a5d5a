// Record when users' results of a stage were worked out, and from what: its settings, as JSON, a hash of its inputs, and one of the results.
// Parameter $rows: one for each user. Example: [{"user": "ada", "stage": "topics", "settings": "{}", "input_hash": "c41d"}]

UNWIND $rows AS row
MATCH (user:User {name: row.user})
MERGE (user)-[:ANALYSED]->(analysis:Analysis {stage: row.stage})
SET analysis.settings = row.settings, analysis.input_hash = row.input_hash,
    analysis.output_hash = coalesce(row.output_hash, row.input_hash), analysis.time = datetime()
