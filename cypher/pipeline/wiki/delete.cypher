// Delete the wiki. Its record goes last, so that an interrupted deletion is not taken for an empty home.

CALL () {
  MATCH (:Article|Category)-[link]->()
  CALL (link) { DELETE link } IN TRANSACTIONS OF 50000 ROWS
}
CALL () {
  MATCH (node:Article|Category|Redirect)
  CALL (node) { DETACH DELETE node } IN TRANSACTIONS OF 5000 ROWS
}
MATCH (wiki:Wiki)
DELETE wiki
