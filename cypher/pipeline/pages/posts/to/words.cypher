// Give the words that go with some topics. A sample of many posts shows the same words.
// Parameter $limit: how many to give. Example: 25
// Parameter $topics: names. Example: ["music"]
// Parameter $top: how many for each topic. Example: 3
// Parameter $codebook: a codebook's name; null for the main set. Default: null
// Returns: topic, word, posts

WITH post ORDER BY post.key LIMIT $limit
MATCH (post)-[about:ABOUT|CODED]->(topic WHERE coalesce(topic.set = $codebook, about:ABOUT))
WITH post, topic.name AS topic WHERE topic IN $topics
MATCH (post)-[:USES {enriched: false}]->(word)
WITH topic, word, count(*) AS posts WHERE posts > 2
WITH topic, word, posts ORDER BY posts DESC, word.text
WITH topic, collect([word.text, posts])[..$top] AS words
UNWIND words AS each
RETURN topic, each[0] AS word, each[1] AS posts
