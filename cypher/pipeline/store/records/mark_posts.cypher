// Which posts count, and who may see them? This is the one definition. Every other query matches the labels that it sets.
// A post is Public unless it was restricted, and Own unless it is a repost or a CrossPost. It has a KnownAudience unless its
// export did not say who could see it. A PublicOwnPost has the first two labels, and a Quotable one all three.
// Parameter $elements: the element ids of posts that are new or have changed. Example: ["4:7a1c:12"]

UNWIND $elements AS element
MATCH (post:Post WHERE elementId(post) = element)
WITH post, coalesce(post.public = true, false) AS public, coalesce(post.repost = false AND NOT post:CrossPost, false) AS own,
     NOT coalesce(post.audience_unknown = true, false) AS known
WHERE [public, own, known, public AND own, public AND own AND known]
   <> [post:Public, post:Own, post:KnownAudience, post:PublicOwnPost, post:Quotable]
REMOVE post:Public:Own:KnownAudience:PublicOwnPost:Quotable
FOREACH (_ IN CASE WHEN public THEN [1] ELSE [] END | SET post:Public)
FOREACH (_ IN CASE WHEN own THEN [1] ELSE [] END | SET post:Own)
FOREACH (_ IN CASE WHEN known THEN [1] ELSE [] END | SET post:KnownAudience)
FOREACH (_ IN CASE WHEN public AND own THEN [1] ELSE [] END | SET post:PublicOwnPost)
FOREACH (_ IN CASE WHEN public AND own AND known THEN [1] ELSE [] END | SET post:Quotable)
