// Which renames or merges of these users were interrupted?
// Parameter $users: names. Example: ["ada"]
// Returns: old, new

MATCH (user:User WHERE user.moving_to IS NOT NULL AND (user.name IN $users OR user.moving_to IN $users))
RETURN user.name AS old, user.moving_to AS new
