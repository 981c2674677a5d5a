// Link posts to the hour on their author's clock, or in UTC if `local` is false.
// Parameter $rows: each post's key, the seconds since 1970 on that clock, and whether it is local. Example: [["9a1f", 1741032000, true]]

CALL () {
  UNWIND range(0, 23) AS number
  MERGE (hour:Hour {hour: number})
  RETURN collect(hour) AS hours
}
UNWIND $rows AS row
MATCH (post:Post {key: row[0]})
WITH post, row, hours, localdatetime(datetime.fromepoch(row[1], 0)) AS time
WITH post, row, time, hours[time.hour] AS hour
CREATE (post)-[:POSTED_AT {time: time, local: row[2]}]->(hour)
