// Read out the articles, in the notation of the bulk importer.
// Returns: title, text

MATCH (article:Article)
RETURN article.title AS title,
       article.text AS text
