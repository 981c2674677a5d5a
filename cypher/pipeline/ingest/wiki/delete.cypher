// Delete the wiki. Its record goes last, so that an interrupted deletion is not taken for an empty home.

MATCH ()-[link:IN_CATEGORY|SUBCATEGORY_OF]->()
CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
WITH count(*) AS done
MATCH (node:Article|Category|Redirect)
CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 5000 ROWS
WITH count(*) AS done
MATCH (wiki:Wiki)
DELETE wiki
