// Read out the relationships of one kind, as the keys of their ends.
// Parameter $link: their type. Example: "IN_CATEGORY"
// Parameter $label: the label that they start from. Example: "Article"
// Parameter $end_label: the label that they lead to. Example: "Category"
// Parameter $keys: the names of the two keys. Example: ["title", "title"]
// Returns: start, end

MATCH (one:$($label))-[:$($link)]->(other:$($end_label))
WITH one[$keys[0]] AS start, other[$keys[1]] AS end
WHERE start IS :: STRING NOT NULL AND end IS :: STRING NOT NULL
RETURN start, end
