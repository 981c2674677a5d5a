// Store loads, and tie each to the people whose records it brings.
// Parameter $loads: loads. Example: [{"id": "l3f09a7c41", "time": 0, "modified": 0, "users": ["ada"], "format": "csv"}]

UNWIND $loads AS row
MERGE (load:Load {id: row.id})
  ON CREATE SET load += row {.format, .kind, .path, .sha256, .bytes, .options, .named, .inputs, .live},
                load.time = datetime({epochMillis: row.time}), load.modified = datetime({epochMillis: row.modified})
SET load.records = row.records
FOREACH (name IN row.users |
  MERGE (user:User {name: name})
  MERGE (user)-[:LOADED]->(load))
