// Link each of users' places to those visited next, within a day, and count how often. Links that hold are kept.
// Parameter $users: names. Example: ["ada"]

MATCH (user:User WHERE user.name IN $users)-[:MADE]->(visit)-[:AT]->(place)
WITH user, place, visit.start.epochMillis AS start, visit.end.epochMillis AS end ORDER BY start, end, place.id
WITH user, collect({place: place, start: start / 1000, end: end / 1000}) AS visits,
     collect(DISTINCT place) AS places
CALL (visits) {
  UNWIND range(1, size(visits) - 1) AS position
  WITH visits[position - 1] AS before, visits[position] AS after
  WHERE before.place <> after.place AND after.start - before.end <= 86400
  WITH before.place AS origin, after.place AS destination, count(*) AS count
  MERGE (origin)-[next:NEXT]->(destination)
  SET next.count = count
  RETURN collect(next) AS current
}
UNWIND places AS place
MATCH (place)-[old:NEXT]->() WHERE NOT old IN current
DELETE old
