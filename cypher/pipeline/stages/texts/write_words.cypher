// Link posts to their words. A word weighs 1 / (words - 1), or 1 if it is alone (equation 6.1).
// Parameter $vocabulary: the words of all rows. Example: ["jazz", "tonight"]
// Parameter $rows: each post's key, its words as positions in the vocabulary, and how many are its own, which come first. Example: [["9a1f", [0, 1], 2]]

CALL () {
  UNWIND $vocabulary AS text
  MERGE (word:Word {text: text})
  RETURN collect(word) AS words
}
UNWIND $rows AS row
MATCH (post:Post {key: row[0]})
WITH post, words, row, 1.0 / CASE WHEN size(row[1]) > 1 THEN size(row[1]) - 1 ELSE 1 END AS weight
UNWIND range(0, size(row[1]) - 1) AS position
WITH post, words[row[1][position]] AS word, weight, position >= row[2] AS enriched
CREATE (post)-[:USES {weight: weight, enriched: enriched}]->(word)
