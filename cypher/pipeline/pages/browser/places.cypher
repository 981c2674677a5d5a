// Which places matter to a person? The twelve most important, each linked to those that came next.

WITH '' AS name  // Type a name between the quotes, or leave them empty for the person with most visits.
MATCH (user:User WHERE name IN ['', user.name])
WITH user ORDER BY COUNT { (user)-[:MADE]->() } DESC, user.name LIMIT 1
MATCH (user)-[:MADE]->()-[:AT]->(place)
WITH DISTINCT place ORDER BY place.importance DESC LIMIT 12
WITH collect(place) AS places
UNWIND places AS place
OPTIONAL MATCH next = (place)-[:NEXT]->(other WHERE other IN places)
RETURN place, next
