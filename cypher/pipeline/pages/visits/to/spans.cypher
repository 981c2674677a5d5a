// Give when each was, what its place is to its user, and the starts and ends of what is assumed of it.
// Returns: user, spans

WITH user, place, start, end, visit.start.epochSeconds + 60 * visit.utc_offset_min AS arrival, coalesce(visit.assumed, []) AS assumed
RETURN user.name AS user, collect([start, end, coalesce(place.role, 'elsewhere'), [each IN assumed | arrival + each]]) AS spans
