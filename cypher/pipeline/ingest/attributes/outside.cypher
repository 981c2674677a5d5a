// Which of users' records of one kind lie outside their consent windows, and which only end after it?
// Parameter $windows: each user with their first and last instant, or null. Example: [{"user": "ada", "since": null, "until": null}]
// Parameter $link: the relationship to the records. Example: "POSTED"
// Parameter $label: their label. Example: "Post"
// Parameter $time: the property that holds a record's time. Example: "time"
// Returns: user, outside, overlong; both hold element ids

UNWIND $windows AS window
MATCH (:User {name: window.user})-[:$($link)]->(record:$($label) WHERE record.key IS NOT NULL)
WITH window, record, record[$time].epochMillis AS time
WITH window, record, coalesce(time < window.since.epochMillis OR time > window.until.epochMillis, false) AS outside
WHERE outside OR record.end.epochMillis > window.until.epochMillis
RETURN window.user AS user, collect(CASE WHEN outside THEN elementId(record) END) AS outside,
       collect(CASE WHEN NOT outside THEN elementId(record) END) AS overlong
