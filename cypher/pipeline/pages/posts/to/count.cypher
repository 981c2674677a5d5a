// Count them.
// Returns: posts

RETURN count(post) AS posts
