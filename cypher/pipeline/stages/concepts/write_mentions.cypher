// Link posts to their entities.
// Parameter $entities: the kinds and names in all rows. Example: [["hashtag", "#jazz"]]
// Parameter $rows: each post's key, with its entities as positions in that list. Example: [["9a1f", [0]]]

CALL () {
  UNWIND $entities AS each
  MERGE (entity:Entity {key: each[0] + ':' + each[1]})
    ON CREATE SET entity.name = each[1], entity.kind = each[0], entity:$(toUpper(left(each[0], 1)) + substring(each[0], 1))
  RETURN collect(entity) AS entities
}
UNWIND $rows AS row
MATCH (post:Post {key: row[0]})
UNWIND row[1] AS position
WITH post, entities[position] AS entity
CREATE (post)-[:MENTIONS]->(entity)
