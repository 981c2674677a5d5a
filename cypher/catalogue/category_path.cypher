// How are two categories related? The shortest path between them, up or down, that avoids maintenance and date categories.
// Parameter $source: a category's title. Example: "Jazz"
// Parameter $target: another category's title. Example: "Musical instruments"
// Returns: steps, path

MATCH (source:Category {title: $source}), (target:Category {title: $target})
MATCH path = SHORTEST 1 (source) (()-[:SUBCATEGORY_OF]-(next WHERE NOT next.shortcut)){0,12} (target)
RETURN length(path) AS steps, [category IN nodes(path) | category.title] AS path
