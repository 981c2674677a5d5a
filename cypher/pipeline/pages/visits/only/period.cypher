// Keep those that touch some days. `start` and `end` are seconds on the local clock, cut to those days.
// Parameter $since: the first local day. Example: "2025-03-03"
// Parameter $until: the last local day. Example: "2025-03-09"

WITH user, visit, place, datetime($since).epochSeconds AS first, datetime($until).epochSeconds + 86400 AS last,
     visit.start.epochSeconds + 60 * visit.utc_offset_min AS start,
     visit.end.epochSeconds + 60 * coalesce(visit.end_offset_min, visit.utc_offset_min) AS end
WHERE (end > first OR start = first) AND start < last
WITH user, visit, place, CASE WHEN start < first THEN first ELSE start END AS start, CASE WHEN end > last THEN last ELSE end END AS end
