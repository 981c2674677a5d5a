// Delete what was kept for people who had no record yet.
// Parameter $names: names. Example: ["ada"]

MATCH (awaited:AwaitedUser WHERE awaited.name IN $names)
DETACH DELETE awaited
