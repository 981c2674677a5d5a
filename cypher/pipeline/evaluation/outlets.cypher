// How many dated items does each outlet have, of each kind?
// Returns: source, kind, items

MATCH (news:News WHERE news.time IS NOT NULL)
RETURN news.source AS source, news.kind AS kind, count(*) AS items
ORDER BY items DESC, source
