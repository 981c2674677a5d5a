// Which conversations are the longest? Each is given by its first post.
// Returns: id, user, time, text, replies, depth, people
// Its answer quotes posts, or their words.

MATCH (first:Post&Public)<-[:REPLIES_TO]-()
WHERE NOT (first)-[:REPLIES_TO]->()
WITH DISTINCT first
MATCH (user:User)-[:POSTED]->(first), path = (first)<-[:REPLIES_TO]-+(reply:Post&Public)<-[:POSTED]-(other)
RETURN first.id AS id, user.name AS user, first.time AS time, first.text AS text, count(reply) AS replies,
       max(length(path)) - 1 AS depth, count(DISTINCT CASE WHEN other <> user THEN other END) + 1 AS people
ORDER BY replies DESC, time, id
