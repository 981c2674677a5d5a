// Store news items. Of two texts for one item, such as its abstract and its body, the longer stays.
// Parameter $rows: items. Example: [{"key": "51c2", "title": "Bridge reopens", "time": 0, "digest": 5}]
// Returns: added, updated

UNWIND $rows AS row
MERGE (news:News {key: row.key})
WITH row, news, news.digest AS before
WHERE before IS NULL OR size(row.text) > coalesce(size(news.text), 0)
SET news += row {.id, .title, .text, .url, .source, .kind, .digest},
    news.time = CASE WHEN row.time IS NOT NULL THEN datetime({epochMillis: row.time}) END
// The day as text, such as 20240331, lets the full-text index search one week.
SET news.day = replace(toString(date(news.time)), '-', '')
WITH count(*) AS written, count(before) AS updated, sum(row.digest + 1099511627776 - coalesce(before, 0)) AS change
MATCH (home:Home)
SET home.news_digest = (coalesce(home.news_digest, 0) + change) % 1099511627776
RETURN written - updated AS added, updated
