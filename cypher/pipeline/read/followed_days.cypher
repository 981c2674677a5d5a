// How many records has each of some follows brought on each day, and when was its last one?
// Parameter $loads: the ids of accounts' loads. Example: ["l3f09a7c41"]
// Parameter $feeds: those of feeds. Example: []
// Parameter $since: earlier days count as one. Example: "2025-03-03"
// Returns: load, day, records, last

CALL () {
  MATCH (load:Load WHERE load.id IN $loads)<-[:LOADED]-(:User)-[:POSTED]->(record:Public WHERE load.id IN record.loads)
  RETURN load.id AS load, record.time AS time
  UNION ALL
  WITH $feeds AS feeds WHERE size(feeds) > 0
  MATCH (record:News)
  UNWIND [load IN record.loads WHERE load IN feeds] AS load
  RETURN load, record.time AS time
}
WITH load, time WHERE time IS NOT NULL
RETURN load, CASE WHEN date(time) >= date($since) THEN duration.inDays(date($since), date(time)).days END AS day,
       count(*) AS records, max(time).epochMillis AS last
