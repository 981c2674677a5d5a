// Remove the bookkeeping of formats 1 and 2, which would now pass for an analyst's additions.

MATCH (holder:Home|User)
CALL (holder) { REMOVE holder.news_by_day, holder.similar_hash, holder.post_days } IN TRANSACTIONS
WITH count(*) AS done
MATCH (:Post)-[link:WRITTEN_IN|POSTED_AT]->(:Language|Hour)
CALL (link) { REMOVE link.words, link.labels, link.window, link.terms, link.digest } IN TRANSACTIONS OF 50000 ROWS
