// Which groups of people talk mostly among themselves? They are found by the Louvain method, over the ties in both
// directions. People with no tie are left out.
// Returns: community, size, users; the largest is number 1

WITH randomUUID() AS name
MATCH (user:User)-[tie:INTERACTS_WITH]->(other:User)
WHERE tie.replies IS NOT NULL
WITH name, user, other, tie ORDER BY user.name, other.name
WITH gds.graph.project(name, user, other, {relationshipProperties: {weight: tie.replies + tie.reposts + tie.mentions}},
                       {undirectedRelationshipTypes: ['*'], readConcurrency: 1}) AS graph
WITH graph.graphName AS name
WHERE name IS NOT NULL
CALL gds.louvain.stream(name, {relationshipWeightProperty: 'weight', concurrency: 1}) YIELD nodeId, communityId
WITH name, communityId, gds.util.asNode(nodeId).name AS user ORDER BY user
WITH name, communityId, collect(user) AS users ORDER BY size(users) DESC, users[0]
WITH name, collect(users) AS groups
CALL gds.graph.drop(name) YIELD graphName
UNWIND range(1, size(groups)) AS community
RETURN community, size(groups[community - 1]) AS size, groups[community - 1] AS users
