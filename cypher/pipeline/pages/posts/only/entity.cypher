// Keep those that have a hashtag or a name.
// Parameter $entity: an entity's key. Example: "hashtag:#jazz"

WITH post, score WHERE $entity IN [(post)-[:MENTIONS]->(entity) | entity.key]
