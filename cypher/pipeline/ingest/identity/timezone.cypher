// Set the zone that a user's local time follows where no fix tells it.
// Parameter $user: a user's name. Example: "ada"
// Parameter $zone: a zone's name, or null. Example: "Europe/Rome"

MATCH (user:User {name: $user})
SET user.timezone = $zone
