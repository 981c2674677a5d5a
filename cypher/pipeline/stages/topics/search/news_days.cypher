// Which days have news?
// Returns: days

MATCH (news:News WHERE news.day IS NOT NULL)
WITH DISTINCT news.day AS day ORDER BY day
RETURN collect(day) AS days
