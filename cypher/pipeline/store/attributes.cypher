// Each user's values of some attributes.
// Parameter $label: User, or AwaitedUser for those who have no record yet. Example: "User"
// Parameter $names: the attributes. Example: ["arm"]
// Returns: user, values

MATCH (user:$($label) WHERE user.name IS NOT NULL)
RETURN user.name AS user, [name IN $names | user[name]] AS values
ORDER BY user
