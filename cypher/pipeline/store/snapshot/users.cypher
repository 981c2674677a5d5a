// Read out the users, in the notation of the bulk importer.
// Returns: name, timezone, posts_digest, checkins_digest, corrections_digest, fixes_digest, fixes

MATCH (user:User)
RETURN user.name AS name,
       user.timezone AS timezone,
       user.posts_digest AS posts_digest,
       user.checkins_digest AS checkins_digest,
       user.corrections_digest AS corrections_digest,
       user.fixes_digest AS fixes_digest,
       user.fixes AS fixes
