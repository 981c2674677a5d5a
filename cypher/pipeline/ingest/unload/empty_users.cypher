// Which users have nothing left once some of their loads go: no record, no correction, and nothing that was set or added?
// Parameter $users: each name with the ids of the loads that go. Example: [["ada", ["l3f09a7c41"]]]
// Parameter $node: what graphkb itself stores on a user. Example: {"properties": {"name": "STRING"}}
// Parameter $links: graphkb's own relationships, by type. Example: {"SIMILAR_TO": {"derived": true}}
// Parameter $logs: the fingerprints of the records that lie in files. Example: ["fixes_digest"]
// Returns: user

UNWIND $users AS pair
MATCH (user:User {name: pair[0]})
WHERE user.timezone IS NULL AND all(name IN $logs WHERE user[name] IS NULL)
  AND size(labels(user)) = 1 AND all(key IN keys(user) WHERE $node.properties[key] IS NOT NULL)
  AND NOT EXISTS {
    MATCH (user)-[link]-(other)
    WHERE NOT coalesce($links[type(link)].derived OR (other:Load AND other.id IN pair[1]) OR (other:Account AND other.source = 'former name'), false)
  }
RETURN user.name AS user
