// Store articles. One that only a link has named so far has no text.
// Parameter $rows: articles. Example: [{"title": "Jazz", "text": "Jazz is music.", "file": 0}]
// Returns: file, added; a row for each file that changed anything

UNWIND $rows AS row
OPTIONAL MATCH (old:Article {title: row.title})
WITH row, old IS NULL AS new, old.text AS before
WHERE new OR row.text <> coalesce(before, '')
MERGE (article:Article {title: row.title})
SET article.text = row.text
RETURN row.file AS file, sum(toInteger(before IS NULL)) AS added
