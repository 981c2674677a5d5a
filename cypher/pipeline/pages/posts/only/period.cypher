// Keep those of some days, on their author's clock. That is never a whole day from UTC.
// Parameter $since: the first local day. Example: "2025-03-03"
// Parameter $until: the last local day. Example: "2025-03-09"

WITH post, score, post.time.epochSeconds AS second,
     datetime($since).epochSeconds AS first, datetime($until).epochSeconds + 86400 AS last
WHERE CASE
  WHEN NOT first - 86400 < second < last + 86400 THEN false
  WHEN first + 86400 < second < last - 86400 THEN true
  ELSE date($since) <= date(coalesce([(post)-[at:POSTED_AT]->() | at.time][0],
         localdatetime(post.time) + duration({minutes: coalesce(post.utc_offset_min, 0)}))) <= date($until)
END
WITH post, score
