// Store articles. One that only a link has named so far has no text. What a row does not say stays as it is.
// Parameter $rows: articles. Example: [{"title": "Jazz", "text": "Jazz is music.", "popularity": 310, "wikidata": "Q8341", "file": 0}]
// Returns: file, added; a row for each file that changed anything

UNWIND $rows AS row
OPTIONAL MATCH (old:Article {title: row.title})
WITH row, old IS NULL AS new, old.text AS before,
     [name IN ['text', 'popularity', 'wikidata', 'disambiguation']
      WHERE row[name] IS NOT NULL AND NOT coalesce(row[name] = old[name], false)] AS changed
WHERE new OR changed <> []
MERGE (article:Article {title: row.title})
FOREACH (name IN changed | SET article[name] = row[name])
RETURN row.file AS file, sum(toInteger(new OR (before IS NULL AND 'text' IN changed))) AS added
