// Put categories into their parents.
// Parameter $rows: links. Example: [{"title": "Jazz", "parent": "Music", "file": 0}]
// Returns: file, added; a row for each file that changed anything

UNWIND $rows AS row
MATCH (child:Category {title: row.title}), (parent:Category {title: row.parent})
WHERE NOT (child)-[:SUBCATEGORY_OF]->(parent)
CREATE (child)-[:SUBCATEGORY_OF]->(parent)
RETURN row.file AS file, count(*) AS added
