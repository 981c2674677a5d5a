// Which relationships are not graphkb's, and which of its own have further properties?
// Parameter $links: graphkb's own, by type. Example: {"AT": {"starts": ["Visit"], "ends": ["Place"], "properties": []}}
// Parameter $added: the element ids of the nodes that are not graphkb's, as keys. Example: {"4:7a1c:12": true}
// Returns: start, type, end, properties, ours

MATCH (one)-[link]->(other)
WITH one, link, other, $links[type(link)] AS own
WITH one, link, other, own,
     own IS NOT NULL AND any(label IN labels(one) WHERE label IN own.starts)
       AND any(label IN labels(other) WHERE label IN own.ends)
       AND (isEmpty($added) OR coalesce($added[elementId(one)], $added[elementId(other)]) IS NULL) AS ours
WHERE (NOT ours OR any(key IN keys(link) WHERE NOT key IN own.properties))
  AND NOT (one:Footprint AND one.xyz IS NOT NULL)
RETURN elementId(one) AS start, type(link) AS type, elementId(other) AS end, properties(link) AS properties,
       // A derived type with none of graphkb's properties was made by an analyst.
       ours AND (size(own.properties) = 0 OR link[own.properties[0]] IS NOT NULL) AS ours
