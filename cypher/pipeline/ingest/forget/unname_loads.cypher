// Take the names of files out of loads.
// Parameter $rows: each load's id, with what stays of its list of migrated files. Example: [["l3f09a7c41", null]]

UNWIND $rows AS row
MATCH (load:Load {id: row[0]})
SET load.path = null, load.inputs = row[1]
