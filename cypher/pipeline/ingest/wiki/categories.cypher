// Store categories. Once hidden, a category stays hidden.
// Parameter $rows: categories. Example: [{"title": "Jazz", "hidden": false, "shortcut": false, "file": 0}]
// Returns: file, added; a row for each file that changed anything

UNWIND $rows AS row
MERGE (category:Category {title: row.title})
WITH row, category, category.hidden IS NULL AS new
WHERE new OR (row.hidden AND NOT category.hidden)
SET category.hidden = row.hidden, category.shortcut = row.shortcut
RETURN row.file AS file, sum(toInteger(new)) AS added
