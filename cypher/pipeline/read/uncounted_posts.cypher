// How many posts are reposts, copies from another network, or not public?
// Returns: posts

RETURN COUNT { (:Post) } - COUNT { (:PublicOwnPost) } AS posts
