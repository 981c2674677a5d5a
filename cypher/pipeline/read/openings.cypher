// How some articles begin.
// Parameter $titles: their titles. Example: ["Jazz"]
// Returns: title, opening

UNWIND $titles AS title
MATCH (article:Article {title: title})
RETURN title, left(article.text, 300) AS opening
