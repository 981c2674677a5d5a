// Give these posts the label CrossPost, or take it from those that have it.
// Parameter $elements: their element ids. Example: ["4:7a1c:12"]

UNWIND $elements AS element
MATCH (post:Post WHERE elementId(post) = element)
WITH post, post:CrossPost AS was
REMOVE post:CrossPost
FOREACH (_ IN CASE WHEN was THEN [] ELSE [1] END | SET post:CrossPost)
