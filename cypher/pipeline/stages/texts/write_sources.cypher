// Link posts to the news that enriched them.
// Parameter $rows: a post's key, an item's key and their score. Example: [["9a1f", "51c2", 0.7]]

UNWIND $rows AS row
MATCH (post:Post {key: row[0]}), (news:News {key: row[1]})
CREATE (post)-[:ENRICHED_BY {score: row[2]}]->(news)
