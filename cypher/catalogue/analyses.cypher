// With which settings was each user analysed?
// Returns: stage, settings, users

MATCH (:User)-[:ANALYSED]->(analysis)
RETURN analysis.stage AS stage, analysis.settings AS settings, count(*) AS users
ORDER BY stage, users DESC
