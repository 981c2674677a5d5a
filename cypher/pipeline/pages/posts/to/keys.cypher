// Give their keys.
// Returns: keys

RETURN collect(post.key) AS keys
