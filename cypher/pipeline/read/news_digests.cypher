// Each item of news by its key, with the digest of its content and its time. The latest come first.
// Returns: keys, digests, seconds

MATCH (news:News WHERE news.digest IS NOT NULL)
WITH news.key AS key, news.digest AS digest, coalesce(news.time.epochSeconds, 0) AS second ORDER BY second DESC, key
RETURN collect(key) AS keys, collect(digest) AS digests, collect(second) AS seconds
