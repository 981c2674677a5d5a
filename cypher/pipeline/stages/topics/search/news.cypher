// The best news items for each post, none of them later than the post.
// Parameter $searches: Lucene queries, each with the post's time. Example: [{"query": "+day:[20240301 TO 20240308] +(title:(\"jazz\"))", "until": 1709900000000}]
// Parameter $top: how many items for each. Example: 10
// Parameter $kind: only items of this kind, or null. Example: "news"
// Parameter $sources: only items from these outlets, or null. Example: ["Courier"]
// Parameter $below: only items whose key sorts before this; "g" allows all. Example: "g"
// Returns: items; a row for each search

UNWIND $searches AS search
CALL (search) {
  CALL db.index.fulltext.queryNodes('news_text', search.query) YIELD node AS news, score
  WHERE news.key < $below AND news.time.epochMillis <= search.until
    AND ($kind IS NULL OR news.kind = $kind) AND ($sources IS NULL OR news.source IN $sources)
  // The index gives the best first. A few more are taken, so that ties do not depend on the order of loading.
  WITH news, score LIMIT 2 * $top
  WITH news, score ORDER BY score DESC, news.key LIMIT $top
  RETURN collect(news {.key, .title, text: left(news.text, 10000), score: score}) AS items
}
RETURN items
