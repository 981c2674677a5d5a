// Who uses a hashtag, and since when?
// Parameter $hashtag: with or without its #. Example: "#jazz"
// Returns: user, posts, first, last
// Its answer quotes posts, or their words.

MATCH (:Entity {key: 'hashtag:#' + toLower(ltrim($hashtag, '#'))})<-[:MENTIONS]-(post:Public)<-[:POSTED]-(user)
RETURN user.name AS user, count(*) AS posts, min(post.time) AS first, max(post.time) AS last
ORDER BY posts DESC, user
