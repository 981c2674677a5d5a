// Does an id or key belong to a post that is not public?
// Parameter $id: a post's id or key. Example: "ada-1"
// Returns: hidden

RETURN EXISTS { (:Post {id: $id, public: false}) } OR EXISTS { (:Post {key: $id, public: false}) } AS hidden
