// Which languages are the posts written in?
// Returns: language, posts

MATCH (language:Language)
WITH language.code AS language, COUNT { (language)<-[:WRITTEN_IN]-() } AS posts
WHERE posts > 0
RETURN language, posts
ORDER BY posts DESC, language
