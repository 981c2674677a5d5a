// What are some places called?
// Parameter $ids: places. Example: ["p1"]
// Returns: id, caption

MATCH (place:Place WHERE place.id IN $ids)
RETURN place.id AS id, place.caption AS caption
