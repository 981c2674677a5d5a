// Store the other names of articles, and of categories, which keep their "Category:" prefix here.
// Parameter $rows: redirects. Example: [{"title": "NYC", "target": "New York City", "file": 0}]
// Returns: file, added; a row for each file that changed anything

UNWIND $rows AS row
MERGE (redirect:Redirect {title: row.title})
WITH row, redirect, redirect.target IS NULL AS new
WHERE new OR redirect.target <> row.target
SET redirect.target = row.target
RETURN row.file AS file, sum(toInteger(new)) AS added
