// Put categories into their parents.
// Parameter $rows: links. Example: [{"title": "Jazz", "parent": "Music", "file": 0}]
// Returns: file, added

UNWIND $rows AS row
MATCH (child:Category {title: row.title}), (parent:Category {title: row.parent})
WHERE NOT (child)-[:SUBCATEGORY_OF]->(parent)
CREATE (child)-[:SUBCATEGORY_OF]->(parent)
WITH row.file AS file, count(*) AS added
MATCH (wiki:Wiki)
SET wiki.digest = wiki.digest + added
RETURN file, added
