// Start with the posts that were written during visits to a place.
// Parameter $place: a place's id. Example: "p1"

MATCH (:Place {id: $place})<-[:AT]-()<-[:DURING]-(post:PublicOwnPost)
WITH post, 0 AS score
