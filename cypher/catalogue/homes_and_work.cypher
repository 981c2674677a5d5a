// Where has each person lived and worked, and when?
// Returns: user, role, since, until, place

MATCH (place:Place WHERE place.role IS NOT NULL)
CALL (place) {
  MATCH (place)<-[:AT]-()<-[:MADE]-(user)
  RETURN user LIMIT 1
}
RETURN user.name AS user, place.role AS role, place.role_since AS since, place.role_until AS until, place.id AS place
ORDER BY user, role, since
