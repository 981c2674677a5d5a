// Label posts as the thesis does (equations 5.4 to 5.10).
// Parameter $posts: each post's words, as Lucene phrases. Example: [["\"jazz\"", "\"piano\""]]
// Parameter $key: the topic set's key. Example: "5e1b"
// Parameter $hits: how many articles a search returns. Example: 10
// Parameter $most: how many topics a post may have. Example: 3
// Returns: labels; a row for each post

UNWIND $posts AS all_words
CALL (all_words) {
  // A word that no article has can be in no pair that has a hit.
  WITH all_words, COLLECT {
    UNWIND all_words AS word
    CALL db.index.fulltext.queryNodes('articles_text', word, {limit: 1}) YIELD node
    RETURN word
  } AS words
  // 5.4: a search for each pair of words, both required, weighs 2. A post of one word is searched for by itself.
  UNWIND range(0, size(words) - 1) AS first
  UNWIND CASE WHEN size(all_words) = 1 THEN [{text: words[0], words: words, weight: 1}]
         ELSE [second IN words[first + 1..] |
               {text: '+' + words[first] + ' +' + second, words: [words[first], second], weight: 2}] END AS search
  CALL (search) {
    CALL db.index.fulltext.queryNodes('articles_text', search.text, {limit: $hits}) YIELD node, score
    WITH node ORDER BY score DESC, node.title
    RETURN collect(node) AS hits
  }
  // 5.5 and 5.6: a hit weighs by its rank, and an article's weights add up.
  UNWIND range(0, size(hits) - 1) AS rank
  WITH hits[rank] AS article, sum(search.weight * toFloat(size(hits) - rank) / size(hits)) AS weight,
       collect(search.words) AS pairs
  CALL (article) {
    // 5.7 and 5.8: the categories that are nearest to a topic, counted, over their mean distance. The step from the
    // article counts, so that no distance is 0.
    MATCH (article)-[:IN_CATEGORY]->(category)-[nearest:NEAREST_TOPIC]->(topic {key: $key})
    WITH topic, category, nearest ORDER BY nearest.steps, category.title
    WITH topic, collect(category)[0] AS category, round(count(*) / avg(nearest.steps + 1), 9) AS relevance
    // 5.9: the article's best topics, with ties.
    WITH relevance, collect({topic: topic, category: category}) AS tied ORDER BY relevance DESC LIMIT 1
    UNWIND tied AS each
    RETURN each.topic AS topic, each.category AS category
  }
  // 5.10: a topic gets the weight of its articles. The heaviest is its evidence.
  WITH topic, article, category, weight, pairs ORDER BY weight DESC, article.title
  WITH topic, round(sum(weight), 9) AS weight,
       collect({article: article, category: category, weight: weight, pairs: pairs})[0] AS best
  ORDER BY weight DESC, topic.name
  WITH collect({topic: topic, weight: weight, best: best}) AS ranked, sum(weight) AS total
  UNWIND ranked[..$most] AS each
  WITH each, total, each.topic AS topic, each.best.category AS category
  MATCH path = (category)
    ((child)-[:SUBCATEGORY_OF]->(parent) WHERE EXISTS { (child)-[:NEAREST_TOPIC {via: parent.title}]->(topic) })*
    ()<-[:ANCHORED_AT]-(top WHERE top = topic)
  WITH each, total, topic, path ORDER BY each.weight DESC, topic.name
  RETURN collect({
    topic: topic.name,
    score: round(each.weight / total, 3),
    match: round(each.best.weight / each.weight, 3),
    words: reduce(all = [], pair IN each.best.pairs | all + pair),
    path: [each.best.article.title] + [node IN nodes(path)[..-1] | node.title]
  }) AS labels
}
RETURN labels
