// Link posts to their entities, and to the hour on their author's clock (or in UTC, if `local` is false).
// Parameter $entities: the kinds and names in all rows. Example: [["hashtag", "#jazz"]]
// Parameter $rows: posts, with entities as positions in that list. Example: [{"key": "9a1f", "digest": 5, "clock": 1741032000, "local": true, "entities": [0]}]

CALL () {
  UNWIND $entities AS each
  MERGE (entity:Entity {key: each[0] + ':' + each[1]})
    ON CREATE SET entity.name = each[1], entity.kind = each[0], entity:$(toUpper(left(each[0], 1)) + substring(each[0], 1))
  RETURN collect(entity) AS entities
}
CALL () {
  UNWIND range(0, 23) AS number
  MERGE (hour:Hour {hour: number})
  RETURN collect(hour) AS hours
}
UNWIND $rows AS row
MATCH (post:Post {key: row.key})
WITH post, row, entities, hours, localdatetime(datetime.fromepoch(row.clock, 0)) AS time
WITH post, row, entities, time, hours[time.hour] AS hour
CREATE (post)-[:POSTED_AT {time: time, local: row.local, digest: row.digest}]->(hour)
WITH post, row, entities
UNWIND row.entities AS position
WITH post, entities[position] AS entity
CREATE (post)-[:MENTIONS]->(entity)
