// The aliases that an analyst has added, which have no key.
// Returns: name, title, weight

MATCH (alias:Alias WHERE NOT coalesce(alias.key > '', false))
WHERE alias.text IS :: STRING NOT NULL AND alias.title IS :: STRING NOT NULL AND alias.weight > 0
RETURN alias.text AS name, alias.title AS title, toFloat(alias.weight) AS weight
