// Give the attributes of awaited people to the users who now have their names.

MATCH (awaited:AwaitedUser)
MATCH (user:User {name: awaited.name})
SET user += properties(awaited)
DETACH DELETE awaited
