// Every alias.
// Returns: name, title, weight

MATCH (alias:Alias WHERE alias.text IS :: STRING NOT NULL AND alias.title IS :: STRING NOT NULL AND alias.weight > 0)
RETURN alias.text AS name, alias.title AS title, toFloat(alias.weight) AS weight
