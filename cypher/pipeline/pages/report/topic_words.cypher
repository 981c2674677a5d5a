// Which words go with these topics in some users' posts?
// Parameter $users: names. Example: ["ada"]
// Parameter $topics: names. Example: ["music"]
// Parameter $top: how many words for each topic. Example: 40
// Returns: topic, word, posts

MATCH (user:User WHERE user.name IN $users)-[:POSTED]->(post:Quotable)
      -[:ABOUT {rank: 1}]->(topic WHERE topic.name IN $topics)
// A sample of a large cohort's posts shows the same words.
WITH topic, post ORDER BY post.key LIMIT 20000
MATCH (post)-[:USES {enriched: false}]->(word)
WITH topic, word, count(*) AS posts ORDER BY posts DESC, word.text
WITH topic, collect([word.text, posts])[..$top] AS words
UNWIND words AS each
RETURN topic.name AS topic, each[0] AS word, each[1] AS posts
