// Create news items that are known to be new. `day`, such as 20240331, lets the full-text index search one week.
// Parameter $groups: one group of items. Example: [{"records": [{"key": "51c2", "title": "Bridge reopens", "digest": 5}]}]
// Parameter $load: the load that brings them. Example: "l3f09a7c41"
// Returns: elements

UNWIND $groups[0].records AS row
CREATE (news:News {
  key: row.key, id: row.id, time: CASE WHEN row.time IS NOT NULL THEN datetime({epochMillis: row.time}) END, day: row.day,
  title: row.title, text: row.text, url: row.url, source: row.source, kind: row.kind, digest: row.digest, loads: [$load]
})
RETURN collect(elementId(news)) AS elements
