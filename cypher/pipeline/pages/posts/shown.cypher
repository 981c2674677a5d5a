// What a page shows of some posts. A post that is not public gives no row, and one whose audience is not known no text.
// Parameter $keys: posts' keys. Example: ["9a1f"]
// Parameter $readable: the labels that a post needs for its text to be shown. Example: ["Public", "KnownAudience"]
// Parameter $title: a category, of which `gathered` has the author's articles; or null. Example: "Jazz"
// Parameter $other: a user, of whom `handles` has the names if the post addresses them; or null. Example: "ben"
// Parameter $codebook: a codebook's name; null for the main set. Default: null
// Returns: key, user, time, local, known, repost, text, topics, links, phrases, gathered, handles, place

UNWIND $keys AS key
MATCH (user:User)-[:POSTED]->(post:Post&Public {key: key})
WITH user, post, all(label IN $readable WHERE label IN labels(post)) AS shown
RETURN post.key AS key, user.name AS user, post.time.epochMillis AS time,
       coalesce([(post)-[at:POSTED_AT]->() | at.time][0],
                localdatetime(post.time) + duration({minutes: coalesce(post.utc_offset_min, 0)})) AS local,
       coalesce([(post)-[at:POSTED_AT]->() | at.local][0], post.utc_offset_min IS NOT NULL) AS known,
       post.repost AS repost, CASE WHEN shown THEN post.text END AS text,
       COLLECT {
         MATCH (post)-[about:ABOUT|CODED]->(topic) WHERE shown AND coalesce(topic.set = $codebook, about:ABOUT)
         OPTIONAL MATCH (post)-[matched:MATCHES {topic: topic.name}]->(evidence) WHERE about:ABOUT
         OPTIONAL MATCH path = (:Category {title: matched.via})
           ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
           ()<-[:ANCHORED_AT]-(top WHERE top = topic)
         WITH about, topic, coalesce(about.kind = 'article', evidence:Article, false) AS from_article,
              coalesce(about.path, [node IN [evidence] WHERE node:Article | node.title] + [node IN nodes(path)[..-1] | node.title], []) AS titles
         RETURN about {.score, .words, topic: topic.name, article: CASE WHEN from_article THEN titles[0] END,
                       path: titles[toInteger(from_article)..]} AS label
         ORDER BY about.rank
       } AS topics,
       [(post)-[link:REFERS_TO WHERE shown]->(article) | link {.start, .end, .score, title: article.title}] AS links,
       [(post)-[link:SAYS WHERE shown]->(phrase) | link {.start, .end, title: phrase.text}] AS phrases,
       coalesce([(user)-[interest:ACTIVATES]->(:Category {title: $title}) | interest.articles][0], []) AS gathered,
       COLLECT {
         MATCH (post)-[:ADDRESSES]->(other:User {name: $other})
         WITH [(other)-[:HAS_ACCOUNT]->(account) | coalesce(account.handle, account.id)] + [other.name] AS names
         UNWIND names AS handle
         RETURN DISTINCT split(ltrim(toString(handle), '@'), '@')[0]
       } AS handles,
       [(post)-[:DURING]->()-[:AT]->(place) | place {.id, .caption}][0] AS place
