// Keep those of some users.
// Parameter $users: names. Example: ["ada"]

WITH post, score WHERE [(author:User)-[:POSTED]->(post) | author.name][0] IN $users
