// A sample of the news that an experiment's arm may use.
// Parameter $kind: only items of this kind, or null. Example: "news"
// Parameter $sources: only items from these outlets, or null. Example: ["Courier"]
// Parameter $below: only items whose key sorts before this; "g" allows all. Example: "g"
// Parameter $most: how many. Example: 1000
// Returns: text

MATCH (news:News)
WHERE news.key < $below AND ($kind IS NULL OR news.kind = $kind) AND ($sources IS NULL OR news.source IN $sources)
RETURN coalesce(news.title, '') + ' ' + coalesce(left(news.text, 2000), '') AS text
ORDER BY news.key LIMIT $most
