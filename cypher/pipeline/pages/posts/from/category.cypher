// Start with the posts that refer to an article which a category gathers for their author.
// Parameter $users: names. Example: ["ada"]
// Parameter $title: its title. Example: "Jazz"

MATCH (user:User WHERE user.name IN $users)-[interest:ACTIVATES]->(:Category {title: $title})
UNWIND interest.articles AS title
WITH title, collect(user) AS users
MATCH (:Article {title: title})<-[link:REFERS_TO]-(post:PublicOwnPost)
WHERE [(author)-[:POSTED]->(post) | author][0] IN users
WITH post, max(link.score) AS score
