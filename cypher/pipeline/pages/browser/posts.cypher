// Who wrote about this? The latest public posts that have a text, with their topics.

WITH '' AS text  // Type a word between the quotes, or leave them empty for any post.
MATCH (user:User)-[:POSTED]->(post:PublicOwnPost WHERE toLower(post.text) CONTAINS toLower(text))
WITH user, post ORDER BY post.time DESC LIMIT 20
RETURN user.name AS person, toString(date(post.time)) AS utc_day, post.text AS post, [(post)-[:ABOUT]->(topic) | topic.name] AS topics
