// Whose is this place, and where?
// Parameter $id: a place's id. Example: "p1"
// Returns: user, lat, lon, venue_key

MATCH (place:Place {id: $id})<-[:AT]-()<-[:MADE]-(user)
RETURN user.name AS user, place.location.latitude AS lat, place.location.longitude AS lon, place.venue_key AS venue_key
LIMIT 1
