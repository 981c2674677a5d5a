// The sum of the digests of each day's news, with days counted from 1970 in UTC.
// Returns: day, digest

MATCH (news:News WHERE news.time IS :: ZONED DATETIME NOT NULL)
RETURN toInteger(floor(news.time.epochSeconds / 86400.0)) AS day, sum(news.digest % 68719476736) AS digest
