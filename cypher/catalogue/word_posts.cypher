// Who has used a word, and in which public posts?
// Parameter $word: one word. Example: "saxophone"
// Parameter $top: how many, the latest first. Default: 50
// Returns: user, time, text
// Its answer quotes posts, or their words.

MATCH (:Word {text: toLower($word)})<-[:USES {enriched: false}]-(post:Public)<-[:POSTED]-(user)
RETURN user.name AS user, post.time AS time, post.text AS text
ORDER BY time DESC LIMIT $top
