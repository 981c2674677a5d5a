// What is a user's typical weekday? For each local hour, where they most often are at half past.
// Parameter $user: a user's name. Example: "ada"
// Returns: hour, place, share

MATCH (:User {name: $user})-[:MADE]->(visit)-[:AT]->(place)
WITH place, visit.start.epochSeconds + 60 * visit.utc_offset_min AS start, visit.end.epochSeconds + 60 * visit.utc_offset_min AS end
UNWIND range((start + 1799) / 3600, (end - 1800) / 3600) AS number
WITH place, datetime({epochSeconds: number * 3600}) AS moment
WHERE moment.dayOfWeek <= 5
WITH moment.hour AS hour, place.caption AS place, count(*) AS days ORDER BY days DESC, place
RETURN hour, collect(place)[0] AS place, round(toFloat(max(days)) / sum(days), 2) AS share
ORDER BY hour
