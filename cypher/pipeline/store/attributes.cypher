// Each user's values of some attributes.
// Parameter $names: the attributes. Example: ["arm"]
// Returns: user, values

MATCH (user:User WHERE user.name IS NOT NULL)
RETURN user.name AS user, [name IN $names | user[name]] AS values
ORDER BY user
