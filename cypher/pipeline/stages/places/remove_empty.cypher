// Delete places that are no more.
// Parameter $ids: places. Example: ["p1"]

MATCH (place:Place WHERE place.id IN $ids)
DETACH DELETE place
