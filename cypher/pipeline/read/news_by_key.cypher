// What do some items of news say?
// Parameter $keys: their keys. Example: ["51c2"]
// Returns: key, id, title, text, url, time

UNWIND $keys AS key
MATCH (news:News {key: key})
RETURN key, coalesce(news.id, news.url, key) AS id, coalesce(news.title, left(news.text, 120)) AS title,
       left(coalesce(news.title + '. ' + news.text, news.title, news.text), 600) AS text, news.url AS url,
       news.time.epochMillis AS time
