// Which of some users have an article, a phrase or a category among their interests?
// Parameter $title: its title. Example: "Jazz"
// Parameter $kind: article, phrase or category. Example: "article"
// Parameter $users: names. Example: ["ada"]
// Parameter $skip: how many rows to pass over. Example: 0
// Parameter $limit: how many to give. Example: 25
// Returns: total, user, weight, articles

CALL () {
  MATCH (user:User)-[interest:INTERESTED_IN]->(:Article {title: $title}) WHERE $kind = 'article' RETURN user, interest
  UNION ALL
  MATCH (user:User WHERE user.name IN $users)-[interest:INTERESTED_IN]->(:Phrase {text: $title}) WHERE $kind = 'phrase'
  RETURN user, interest
  UNION ALL
  MATCH (user:User)-[interest:ACTIVATES]->(:Category {title: $title}) WHERE $kind = 'category' RETURN user, interest
}
WITH user, interest WHERE user.name IN $users
WITH interest {.weight, .articles, user: user.name} AS each ORDER BY interest.posts DESC, user.name
WITH collect(each) AS found
UNWIND found[$skip..$skip + $limit] AS each
RETURN size(found) AS total, each.user AS user, each.weight AS weight, each.articles AS articles
