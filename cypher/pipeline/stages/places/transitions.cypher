// Link each of users' places to those visited next, within a day, and count how often.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users)-[:MADE]->(visit)-[:AT]->(place)
WITH user, visit, place ORDER BY visit.start, visit.end, place.id
WITH user, collect({place: place, start: visit.start.epochSeconds, end: visit.end.epochSeconds}) AS visits,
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
