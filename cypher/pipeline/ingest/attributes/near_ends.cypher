// Which of users' records of one kind do not lie well within some times?
// Parameter $windows: each user with two times in milliseconds, or null. Example: [{"user": "ada", "since": null, "until": 0}]
// Parameter $link: the relationship to the records. Example: "POSTED"
// Parameter $label: their label. Example: "Post"
// Parameter $time: the property that holds a record's time. Example: "time"
// Returns: user, element, time, end, utc_offset_min, lat, lon

UNWIND $windows AS window
MATCH (:User {name: window.user})-[:$($link)]->(record:$($label) WHERE record.key IS NOT NULL)
WITH window, record, record[$time].epochMillis AS time, record.end.epochMillis AS end
WHERE time < window.since OR time > window.until OR end > window.until
RETURN window.user AS user, elementId(record) AS element, time, end, record.utc_offset_min AS utc_offset_min,
       record.location.latitude AS lat, record.location.longitude AS lon
