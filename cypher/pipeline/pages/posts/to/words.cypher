// Give the words that go with some topics. A sample of many posts shows the same words.
// Parameter $limit: how many to give. Example: 25
// Parameter $topics: names. Example: ["music"]
// Parameter $top: how many for each topic. Example: 3
// Returns: topic, word, posts

WITH post ORDER BY post.key LIMIT $limit
MATCH (post)-[:ABOUT {rank: 1}]->(topic)
WITH post, topic.name AS topic WHERE topic IN $topics
MATCH (post)-[:USES {enriched: false}]->(word)
WITH topic, word, count(*) AS posts WHERE posts > 2
WITH topic, word, posts ORDER BY posts DESC, word.text
WITH topic, collect([word.text, posts])[..$top] AS words
UNWIND words AS each
RETURN topic, each[0] AS word, each[1] AS posts
