// Say whether a phone or a follow may still bring records, and that what it has said holds as of now.
// Parameter $load: its id. Example: "l3f09a7c41"
// Parameter $live: true, or null once it has ended. Example: true

MATCH (load:Load {id: $load})
SET load.live = $live, load.modified = datetime()
