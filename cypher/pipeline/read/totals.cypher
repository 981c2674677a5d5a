// How much does the knowledge base hold?
// Returns: users, posts, labelled, links, items, fixes, checkins, visits, places, news, articles, categories

RETURN COUNT { (:User) } AS users,
       COUNT { (:Post) } AS posts,
       COUNT { (:Post)-[:ABOUT {rank: 1}]->() } AS labelled,
       COUNT { (:Post)-[:REFERS_TO]->() } AS links,
       COUNT { (:Item) } AS items,
       COLLECT { MATCH (user:User) RETURN sum(user.fixes) }[0] AS fixes,
       COUNT { (:CheckIn) } AS checkins,
       COUNT { (:Visit) } AS visits,
       COUNT { (:Place) } AS places,
       COUNT { (:News) } AS news,
       COUNT { (:Article) } AS articles,
       COUNT { (:Category) } AS categories
