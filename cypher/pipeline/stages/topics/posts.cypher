// A user's posts in order, each with its links, and with what was stored when it was last labelled.
// Parameter $user: a user's name. Example: "ada"
// Returns: posts, as lists of key, text, time, language, public, links, the digests of words and labels, window, terms, news

MATCH (:User {name: $user})-[:POSTED]->(post)
OPTIONAL MATCH (post)-[written:WRITTEN_IN]->()
WITH post, written ORDER BY post.time, post.key
RETURN collect([
  post.key, post.text, post.time.epochMillis, post.language, post:Public,
  COLLECT {
    MATCH (post)-[link:REFERS_TO WHERE link.start IS NOT NULL]->(article:Article)
    RETURN link {.start, .end, .score, title: article.title} ORDER BY link.start
  },
  written.words, written.labels, written.window, coalesce(written.terms, []),
  CASE WHEN written.terms IS NULL THEN [] ELSE [(post)-[by:ENRICHED_BY]->(news) | [news.key, by.score]] END
]) AS posts
