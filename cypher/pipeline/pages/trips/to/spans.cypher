// Give when each was.
// Returns: user, spans

RETURN user.name AS user, collect([start, end, 'travel']) AS spans
