// Read out the category graph.
// Returns: title, parent

MATCH (child:Category)-[:SUBCATEGORY_OF]->(parent:Category)
RETURN child.title AS title, parent.title AS parent
