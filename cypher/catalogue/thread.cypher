// What was said in the conversation that a post belongs to?
// Parameter $id: a post's id or key. Example: "ada-1"
// Returns: id, user, time, text, replies_to
// Its answer quotes posts, or their words.

CALL () {
  MATCH (post:Post {id: $id}) RETURN post
  UNION
  MATCH (post:Post {key: $id}) RETURN post
}
MATCH (post)-[:REPLIES_TO]->*(first WHERE NOT (first)-[:REPLIES_TO]->())
MATCH (first)<-[:REPLIES_TO]-*(said:Post&Public)<-[:POSTED]-(user:User)
RETURN DISTINCT said.id AS id, user.name AS user, said.time AS time, said.text AS text,
       [(said)-[:REPLIES_TO]->(parent) | parent.id][0] AS replies_to
ORDER BY time, id
