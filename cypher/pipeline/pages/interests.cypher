// A user's articles, phrases and gathering categories, the strongest first.
// Parameter $user: a user's name. Example: "ada"
// Parameter $readable: the labels that a post needs for its text to be shown. Example: ["Public", "KnownAudience"]
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, term, kind, weight, posts, first, last

MATCH (:User {name: $user})-[interest:INTERESTED_IN|ACTIVATES WHERE interest.weight IS NOT NULL]->(subject)
WHERE subject:Article OR interest:ACTIVATES OR subject:Phrase
// A phrase is shown if all of its posts are, or one that spells it.
WITH interest, subject, [(subject)<-[link:SAYS]-(post) | [
  all(label IN $readable WHERE label IN labels(post)), toLower(substring(post.text, link.start, link.end - link.start))
]] AS uses
WHERE all(use IN uses WHERE use[0]) OR [true, toLower(ltrim(subject.text, '#'))] IN uses
WITH interest {.weight, .posts, .first, .last, term: coalesce(subject.title, subject.text),
               kind: CASE WHEN subject:Article THEN 'article' WHEN subject:Phrase THEN 'phrase' ELSE 'category' END} AS each
ORDER BY each.weight DESC, each.kind, each.term
WITH collect(each) AS found
UNWIND found[$skip..$skip + $limit] AS each
RETURN size(found) AS total, each.term AS term, each.kind AS kind, each.weight AS weight, each.posts AS posts,
       each.first AS first, each.last AS last
