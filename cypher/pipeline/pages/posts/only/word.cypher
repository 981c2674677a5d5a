// Keep those that have a word.
// Parameter $word: a word. Example: "trio"

WITH post, score WHERE $word IN [(post)-[:USES {enriched: false}]->(word) | word.text]
