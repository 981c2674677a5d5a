// Give loads other names for their files.
// Parameter $rows: each load's id, with its path and its list of migrated files. Example: [["l3f09a7c41", "/study/~ab", null]]

UNWIND $rows AS row
MATCH (load:Load {id: row[0]})
SET load.path = row[1], load.inputs = row[2]
