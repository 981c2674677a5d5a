// Other people's posts that repeat, answer or name someone. `answers` says whether a post refers to one of these users'.
// Parameter $users: names. Example: ["ada"]
// Returns: element, user, source, text, repost, author_reposted, author_replied_to, mentioned, answers

MATCH (user:User WHERE NOT user.name IN $users)-[:POSTED]->(post:Post)
WHERE post.text CONTAINS '@'
   OR coalesce(post.reply_to, post.repost_of, post.author_replied_to, post.author_reposted, post.mentioned) IS NOT NULL
RETURN elementId(post) AS element, user.name AS user, post.source AS source, coalesce(toStringOrNull(post.text), '') AS text,
       post.repost AS repost, toStringOrNull(post.author_reposted) AS author_reposted,
       toStringOrNull(post.author_replied_to) AS author_replied_to, toStringOrNull(post.mentioned) AS mentioned,
       EXISTS {
         UNWIND [post.reply_to, post.repost_of] AS id
         MATCH (author:User)-[:POSTED]->(:Post {id: id}) WHERE author.name IN $users
       } AS answers
