// Put articles into categories.
// Parameter $rows: links. Example: [{"title": "Miles Davis", "category": "Jazz", "file": 0}]
// Returns: file, added

UNWIND $rows AS row
MATCH (article:Article {title: row.title}), (category:Category {title: row.category})
WHERE NOT (article)-[:IN_CATEGORY]->(category)
CREATE (article)-[:IN_CATEGORY]->(category)
WITH row.file AS file, count(*) AS added
MATCH (wiki:Wiki)
SET wiki.digest = wiki.digest + added
RETURN file, added
