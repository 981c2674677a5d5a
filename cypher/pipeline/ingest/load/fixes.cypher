// Record what each user's fix files hold.
// Parameter $rows: users. Example: [{"user": "ada", "fixes": 120, "digest": "c41d"}]

UNWIND $rows AS row
MERGE (user:User {name: row.user})
SET user.fixes_digest = row.digest, user.fixes = coalesce(row.fixes, user.fixes)
