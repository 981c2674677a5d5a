// Link each of a user's places to those visited next, within a day, and count how often.
// Parameter $user: a user's name. Example: "ada"

MATCH (:User {name: $user})-[:MADE]->(visit)-[:AT]->(place)
WITH visit, place ORDER BY visit.start, visit.end, place.id
WITH collect({place: place, start: visit.start.epochSeconds, end: visit.end.epochSeconds}) AS visits,
     collect(DISTINCT place) AS places
CALL (places) {
  UNWIND places AS place
  MATCH (place)-[old:NEXT]->()
  DELETE old
}
UNWIND range(1, size(visits) - 1) AS position
WITH visits[position - 1] AS before, visits[position] AS after
WHERE before.place <> after.place AND after.start - before.end <= 86400
WITH before.place AS origin, after.place AS destination, count(*) AS count
CREATE (origin)-[:NEXT {count: count}]->(destination)
