// Mark a kind of record as changing.
// Parameter $kind: its name. Example: "posts"
// Parameter $users: whose, or null for records that belong to nobody. Example: ["ada"]

CALL () {
  UNWIND $users AS name
  MATCH (holder:User {name: name}) RETURN holder
  UNION ALL
  MATCH (holder:Home WHERE $users IS NULL) RETURN holder
}
WITH holder WHERE NOT $kind IN coalesce(holder.unsettled, [])
SET holder.unsettled = coalesce(holder.unsettled, []) + $kind
