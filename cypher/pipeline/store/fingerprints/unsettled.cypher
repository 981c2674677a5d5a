// Which fingerprints need working out?
// Returns: edited, kinds, nodes

RETURN coalesce(COLLECT { MATCH (home:Home WHERE home.schema_version IS NOT NULL) RETURN home.edited }[0], []) AS edited,
       COLLECT {
         MATCH (holder:Home|User WHERE holder.unsettled IS NOT NULL)
         UNWIND holder.unsettled AS kind
         WITH kind, collect(holder.name) AS users
         RETURN {kind: kind, users: users} ORDER BY kind
       } AS kinds,
       COUNT { MATCH (node) } AS nodes
