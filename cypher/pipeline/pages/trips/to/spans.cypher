// Give when each leg was, and what is assumed of it.
// Returns: user, spans

MATCH (trip)-[:HAS_LEG]->(leg)
WITH user, leg, start + leg.start.epochSeconds - trip.start.epochSeconds AS start, leg.end.epochSeconds - leg.start.epochSeconds AS seconds
RETURN user.name AS user,
       collect([start, start + seconds, 'travel', CASE WHEN 2 * leg.observed_s < seconds THEN [start, start + seconds] ELSE [] END]) AS spans
