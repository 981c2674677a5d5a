// Which days have news?
// Returns: packed; each day with the digest of its items

MATCH (home:Home WHERE home.schema_version IS NOT NULL)
RETURN home.news_by_day AS packed
