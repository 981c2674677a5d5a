// Every load, the oldest first, with the people whose records it brought.
// Returns: load, users

MATCH (load:Load WHERE load.options IS NOT NULL)
RETURN load {
         .id, .format, .kind, .path, .sha256, .bytes, .options, .named, .records, .inputs, .live,
         time: load.time.epochMillis, modified: load.modified.epochMillis
       } AS load,
       [(user:User)-[:LOADED]->(load) | user.name] AS users
ORDER BY load.time, load.id
