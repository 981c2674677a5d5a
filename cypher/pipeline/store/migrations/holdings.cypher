// What does a store of format 1 hold: of each user in order of name, and of nobody?
// Returns: kinds, wiki, pages, news

RETURN COLLECT {
         MATCH (user:User)
         RETURN [kind IN [
           CASE WHEN (user)-[:POSTED]->() THEN 'posts' END,
           CASE WHEN user.fixes > 0 THEN 'fixes' END,
           CASE WHEN (user)-[:CHECKED_IN]->() THEN 'checkins' END
         ] WHERE kind IS NOT NULL] ORDER BY user.name
       } AS kinds,
       EXISTS { (:Wiki) } AS wiki, COUNT { (:Article) } + COUNT { (:Category) } AS pages, EXISTS { (:News) } AS news
