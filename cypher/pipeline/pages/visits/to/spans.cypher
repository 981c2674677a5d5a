// Give when each was, and what its place is to its user.
// Returns: user, spans

RETURN user.name AS user, collect([start, end, coalesce(place.role, 'elsewhere')]) AS spans
