// What do the loaded descriptions say of some addresses?
// Parameter $ids: each a video's id, or else the address. Example: ["7301"]
// Returns: found; lists of id, title and creator

MATCH (each:Description WHERE each.key IN $ids)
RETURN collect([each.key, each.title, each.creator]) AS found
