// Which topics are there, and how many people have each as their strongest?
// Returns: topic, anchors, posts, strongest_for

MATCH (topic:Topic {active: true})
RETURN topic.name AS topic,
       COLLECT { MATCH (topic)-[:ANCHORED_AT]->(anchor) RETURN anchor.title ORDER BY anchor.title } AS anchors,
       reduce(sum = 0, posts IN [(topic)<-[interest:INTERESTED_IN]-() | interest.posts] | sum + posts) AS posts,
       COUNT { (topic)<-[:INTERESTED_IN {weight: 1.0}]-() } AS strongest_for
ORDER BY posts DESC, topic
