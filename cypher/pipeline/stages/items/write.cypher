// Create items, with what was done with each, the articles that it refers to, and its creator if that has no article.
// Parameter $users: each user's name and items; an item is key, digest, source, title, creator, days, actions, links and creators. Example: [["ada", [["31-77", 5, "spotify", "So What", "Miles Davis", 2, [{"action": "listen", "count": 3, "first": 1741000000000, "last": 1741100000000}], [["Miles Davis", 1.0, 1.0]], []]]]]

UNWIND $users AS own
MATCH (user:User {name: own[0]})
UNWIND own[1] AS row
WITH user, row, [each IN row[6] | each {.action, .count,
       first: CASE WHEN each.first IS NOT NULL THEN datetime({epochMillis: each.first}) END,
       last: CASE WHEN each.last IS NOT NULL THEN datetime({epochMillis: each.last}) END}] AS actions
CREATE (item:Item {key: row[0], digest: row[1], source: row[2], title: row[3], creator: row[4], days: row[5]})
FOREACH (each IN actions |
  CREATE (user)-[:ENGAGED_WITH {action: each.action, count: each.count, first: each.first, last: each.last}]->(item))
FOREACH (name IN row[8] |
  MERGE (creator:Creator {key: name[0]}) ON CREATE SET creator.text = name[1]
  CREATE (item)-[:BY {weight: name[2]}]->(creator))
WITH item, row
UNWIND row[7] AS link
MATCH (article:Article {title: link[0]})
CREATE (item)-[:REFERS_TO {score: link[1], weight: link[2]}]->(article)
