// What does a user write about at work, at home, or at a named place?
// Parameter $user: a user's name. Example: "ada"
// Parameter $place: home, work, or a place's name, kind or id. Default: "work"
// Returns: topic, posts, example
// Its answer quotes posts, or their words.

MATCH (:User {name: $user})-[:MADE]->(visit)-[:AT]->(place WHERE $place IN [place.role, place.name, place.kind, place.id]),
      (visit)<-[:DURING]-(post:PublicOwnPost)-[about:ABOUT]->(topic)
WITH topic, post ORDER BY about.score DESC, post.time
RETURN topic.name AS topic, count(*) AS posts, collect(post.text)[0] AS example
ORDER BY posts DESC, topic
