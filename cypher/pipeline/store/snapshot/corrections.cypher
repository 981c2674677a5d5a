// Read out the corrections of places, in the notation of the bulk importer.
// Returns: key, user, action, name, location, other, number

MATCH (user:User)-[:CORRECTED]->(correction:Correction)
RETURN correction.key AS key,
       user.name AS user,
       correction.action AS action,
       correction.name AS name,
       '{latitude:' + correction.location.latitude + ',longitude:' + correction.location.longitude + '}' AS location,
       '{latitude:' + correction.other.latitude + ',longitude:' + correction.other.longitude + '}' AS other,
       correction.number AS number
