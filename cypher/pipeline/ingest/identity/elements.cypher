// The element ids of two users.
// Parameter $old: one name. Example: "me"
// Parameter $new: the other. Example: "ada"
// Returns: elements

MATCH (old:User {name: $old}), (new:User {name: $new})
RETURN [elementId(old), elementId(new)] AS elements
