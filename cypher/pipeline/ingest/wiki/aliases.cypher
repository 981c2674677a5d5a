// Store what articles are called, with the number of links that say so, or the probability of the title given the name.
// Parameter $rows: aliases. Example: [{"key": "Miles|Miles Davis", "text": "Miles", "title": "Miles Davis", "weight": 4.0, "file": 0}]
// Returns: file, added; a row for each file that changed anything

UNWIND $rows AS row
MERGE (alias:Alias {key: row.key})
WITH row, alias, alias.weight IS NULL AS new
WHERE new OR alias.weight <> row.weight
SET alias.text = row.text, alias.title = row.title, alias.weight = row.weight
RETURN row.file AS file, sum(toInteger(new)) AS added
