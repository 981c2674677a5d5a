// What a category holds: its categories, and then its articles, the most popular first.
// Parameter $title: its title. Example: "Jazz"
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, term, kind

MATCH (:Category {title: $title})<-[:IN_CATEGORY|SUBCATEGORY_OF]-(member)
WITH member ORDER BY member:Article, coalesce(member.popularity, 0) DESC, member.title
WITH collect(member) AS found
UNWIND found[$skip..$skip + $limit] AS member
RETURN size(found) AS total, member.title AS term, CASE WHEN member:Article THEN 'article' ELSE 'category' END AS kind
