// Put the news into its migrated load.
// Parameter $load: the load's id. Example: "l3f09a7c41"

MATCH (news:News WHERE news.key IS NOT NULL AND news.loads IS NULL)
CALL (news) { SET news.loads = [$load] } IN TRANSACTIONS OF 10000 ROWS
