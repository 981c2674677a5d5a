// Link posts to their language and words. A word weighs 1 / (words - 1), or 1 if it is alone (equation 6.1).
// Parameter $vocabulary: the words of all rows. Example: ["jazz", "tonight"]
// Parameter $rows: posts, with words as positions in the vocabulary, their own first. Example: [{"key": "9a1f", "written": {"words": 5}, "language": "en", "words": [0, 1], "own": 2}]

CALL () {
  UNWIND $vocabulary AS text
  MERGE (word:Word {text: text})
  RETURN collect(word) AS words
}
UNWIND $rows AS row
MATCH (post:Post {key: row.key})
MERGE (language:Language {code: row.language})
CREATE (post)-[:WRITTEN_IN {words: row.written.words, window: row.written.window, terms: row.written.terms}]->(language)
WITH post, words, row, 1.0 / CASE WHEN size(row.words) > 1 THEN size(row.words) - 1 ELSE 1 END AS weight
UNWIND range(0, size(row.words) - 1) AS position
WITH post, words[row.words[position]] AS word, weight, position >= row.own AS enriched
CREATE (post)-[:USES {weight: weight, enriched: enriched}]->(word)
