// Create accounts that are known to be new.
// Parameter $groups: accounts by user. Example: [{"user": "ada", "records": [{"key": "x:12", "source": "x", "id": "12", "digest": 5}]}]
// Parameter $load: the load that brings them. Example: "l3f09a7c41"
// Returns: elements

UNWIND $groups AS group
MATCH (user:User {name: group.user})
UNWIND group.records AS row
CREATE (user)-[:HAS_ACCOUNT]->(account:Account {loads: [$load]})
SET account += row {.key, .source, .id, .handle, .digest}
RETURN collect(elementId(account)) AS elements
