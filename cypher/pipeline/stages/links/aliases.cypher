// The next of the wiki's aliases, in order of their keys, as a list for each column.
// Parameter $after: the last key of those before. Example: ""
// Parameter $most: how many. Example: 1000
// Returns: last, name, title, weight

MATCH (alias:Alias WHERE alias.key > $after)
WITH alias, alias.key AS key ORDER BY key LIMIT $most
WITH key, alias.text AS name, alias.title AS title, alias.weight AS weight
WITH key, name, title, weight, name IS :: STRING NOT NULL AND title IS :: STRING NOT NULL AND weight > 0 AS usable
RETURN max(key) AS last, collect(CASE WHEN usable THEN name END) AS name, collect(CASE WHEN usable THEN title END) AS title,
       collect(CASE WHEN usable THEN toFloat(weight) END) AS weight
