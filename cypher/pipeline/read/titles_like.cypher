// The wiki's titles that hold a text or start as it does, whatever their case. The closest come first.
// Parameter $text: in lower case. Example: "lantern hall"
// Parameter $kinds: article, category or both. Example: ["article"]
// Returns: name

MATCH (page:Article|Category WHERE CASE WHEN page:Article THEN 'article' ELSE 'category' END IN $kinds)
WITH page.title AS name, toLower(page.title) AS lower
WHERE lower CONTAINS $text OR lower STARTS WITH left($text, 3)
RETURN name ORDER BY lower CONTAINS $text DESC, abs(size(name) - size($text)), name LIMIT 1000
