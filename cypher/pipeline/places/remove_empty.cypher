// Delete those of these places that no visit is at.
// Parameter $ids: places. Example: ["p1"]

MATCH (place:Place WHERE place.id IN $ids AND NOT (place)<-[:AT]-())
DETACH DELETE place
