// What is in a category?
// Parameter $title: a category's title. Example: "Jazz"
// Returns: kind, title

MATCH (:Category {title: $title})<-[:SUBCATEGORY_OF|IN_CATEGORY]-(member)
RETURN labels(member)[0] AS kind, member.title AS title
ORDER BY kind DESC, title
