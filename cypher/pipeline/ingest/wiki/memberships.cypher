// Put articles into categories.
// Parameter $rows: links. Example: [{"title": "Miles Davis", "category": "Jazz", "file": 0}]
// Returns: file, added; a row for each file that changed anything

UNWIND $rows AS row
MATCH (article:Article {title: row.title}), (category:Category {title: row.category})
WHERE NOT (article)-[:IN_CATEGORY]->(category)
CREATE (article)-[:IN_CATEGORY]->(category)
RETURN row.file AS file, count(*) AS added
