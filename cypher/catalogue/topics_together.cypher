// Which topics does a user bring together in one post?
// Parameter $user: a user's name. Example: "ada"
// Returns: topic, with_topic, posts

MATCH (:User {name: $user})-[:POSTED]->(post:PublicOwnPost), (one)<-[:ABOUT]-(post)-[:ABOUT]->(other)
WHERE one.name < other.name
RETURN one.name AS topic, other.name AS with_topic, count(*) AS posts
ORDER BY posts DESC, topic, with_topic
