// Which posts count? This is the one definition. Every other query matches the labels that it sets.
// A PublicOwnPost is public, and is neither a repost nor a CrossPost: profiles, concepts, reports and exports are made from these.
// It is also Quotable unless its export did not say who could see it: only then may a file show its text.
// Parameter $elements: the element ids of posts that are new or have changed. Example: ["4:7a1c:12"]

UNWIND $elements AS element
MATCH (post:Post WHERE elementId(post) = element)
WITH post, coalesce(post.public = true AND post.repost = false AND NOT post:CrossPost, false) AS own
WITH post, own, own AND NOT coalesce(post.audience_unknown = true, false) AS quotable
WHERE own <> post:PublicOwnPost OR quotable <> post:Quotable
REMOVE post:PublicOwnPost:Quotable
FOREACH (_ IN CASE WHEN own THEN [1] ELSE [] END | SET post:PublicOwnPost)
FOREACH (_ IN CASE WHEN quotable THEN [1] ELSE [] END | SET post:Quotable)
