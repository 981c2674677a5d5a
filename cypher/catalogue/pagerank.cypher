// Who gets the most attention, from people who get attention themselves? This is PageRank over the ties, each weighted
// by its replies, reposts and mentions. People with no tie are left out.
// Returns: user, pagerank; it adds up to 1

WITH randomUUID() AS name
MATCH (user:User)-[tie:INTERACTS_WITH]->(other:User)
WHERE tie.replies IS NOT NULL
WITH gds.graph.project(name, user, other, {relationshipProperties: {weight: tie.replies + tie.reposts + tie.mentions}},
                       {readConcurrency: 1}) AS graph
WITH graph.graphName AS name
WHERE name IS NOT NULL
CALL gds.pageRank.stream(name, {relationshipWeightProperty: 'weight', maxIterations: 200, tolerance: 1e-9, concurrency: 1})
YIELD nodeId, score
WITH name, collect({user: gds.util.asNode(nodeId).name, score: score}) AS scored, sum(score) AS total
CALL gds.graph.drop(name) YIELD graphName
UNWIND scored AS each
RETURN each.user AS user, round(each.score / total, 6) AS pagerank
ORDER BY pagerank DESC, user
