// Does an id or key belong to a post whose text may not be shown?
// Parameter $id: a post's id or key. Example: "ada-1"
// Parameter $readable: the labels that a post needs for its text to be shown. Example: ["Public", "KnownAudience"]
// Returns: found

CALL () {
  MATCH (post:Post {id: $id}) RETURN post
  UNION
  MATCH (post:Post {key: $id}) RETURN post
}
WITH post WHERE NOT all(label IN $readable WHERE label IN labels(post))
RETURN count(post) > 0 AS found
