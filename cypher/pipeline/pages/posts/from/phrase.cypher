// Start with the posts that have one of their authors' phrases.
// Parameter $users: names. Example: ["ada"]
// Parameter $title: its text. Example: "#jazznight"

MATCH (user:User WHERE user.name IN $users)-[:HAS_PHRASE]->(:Phrase {text: $title})<-[link:SAYS]-(post:PublicOwnPost)
WITH post, max(link.weight) AS score
