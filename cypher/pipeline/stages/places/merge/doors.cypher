// Step 7. A receiver is switched off now at the gate and now at the door. So where nearby places take turns in having
// the silent nights, or the silent days, each joins the largest.
// Parameter $size_m: the size of a place. Example: 200

MATCH (gate:Seed WHERE gate.silent_by IS NOT NULL AND gate.venue IS NULL)
CALL (gate) {
  MATCH (door:Footprint)
  WHERE point.distance(door.location, gate.location) <= 2.5 * $size_m AND door.user = gate.user
    AND door.silent_by = gate.silent_by AND point.distance(door.centre, gate.centre) <= 1.75 * $size_m
  RETURN door ORDER BY door.total_s DESC, door.rank LIMIT 1
}
WITH gate, door WHERE gate <> door
CREATE (gate)-[:SAME_AS]->(door)
