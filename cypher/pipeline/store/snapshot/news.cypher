// Read out the news, in the notation of the bulk importer.
// Returns: key, id, time, day, title, text, url, source, kind, digest

MATCH (news:News)
RETURN news.key AS key,
       news.id AS id,
       toString(news.time) AS time,
       news.day AS day,
       news.title AS title,
       news.text AS text,
       news.url AS url,
       news.source AS source,
       news.kind AS kind,
       news.digest AS digest
