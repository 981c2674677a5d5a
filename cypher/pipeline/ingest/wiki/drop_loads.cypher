// Delete the loads of a wiki that another has replaced.
// Parameter $keep: the ids of the new wiki's loads. Example: ["l3f09a7c41"]

MATCH (load:Load {kind: 'wikipedia'} WHERE NOT load.id IN $keep)
DETACH DELETE load
