// Start with the posts that refer to an article.
// Parameter $title: its title. Example: "Jazz"

MATCH (:Article {title: $title})<-[link:REFERS_TO]-(post:PublicOwnPost)
WITH post, max(link.score) AS score
