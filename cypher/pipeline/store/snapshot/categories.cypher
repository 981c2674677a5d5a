// Read out the categories, in the notation of the bulk importer.
// Returns: title, hidden, shortcut

MATCH (category:Category)
RETURN category.title AS title,
       category.hidden AS hidden,
       category.shortcut AS shortcut
